package io.rebate.service.auth;

/** What a key or token is for. */
public enum Role {
  /** Does everything. */
  ADMIN,
  /** The app's back end: reads and acts for any user. */
  APP,
  /** Sends callbacks. */
  INGEST,
  /** Looks things up. */
  SUPPORT,
  /** Handles withdrawals and reports. */
  FINANCE,
  /** An end user with a token: reads only that user's data, and product quotes. */
  USER
}
