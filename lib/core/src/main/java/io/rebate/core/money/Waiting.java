package io.rebate.core.money;

/** Why an order's rebate is not available yet. */
public enum Waiting {
  /** No user has the order. */
  OWNER,
  /** The buyer has not paid. */
  PAYMENT,
  /** A refund is open, or the network has flagged the order. */
  DISPUTE,
  /** The buyer has not received the goods. */
  RECEIPT,
  /** The network has not confirmed the commission. */
  CONFIRMATION,
  /** The network has named no commission, so the rebate is an estimate. */
  COMMISSION,
  /** Time alone will release it. */
  HOLD,
  /** It would be available, but an operator has paused releases. */
  PAUSE,
  /** It was created before the cutover and not imported: it earns nothing until released. */
  CUTOVER
}
