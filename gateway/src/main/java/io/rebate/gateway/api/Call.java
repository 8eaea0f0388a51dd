package io.rebate.gateway.api;

import io.rebate.core.Check;
import io.rebate.core.InvalidJson;
import io.rebate.core.Json;
import io.rebate.core.Limits;
import io.rebate.core.format.Network;
import io.rebate.core.format.Networks;
import io.rebate.service.auth.Caller;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Params;
import io.rebate.service.http.Problem;
import io.rebate.store.booking.Transaction;
import io.rebate.store.desk.ActionLog;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request that has passed the checks of key, role and size. */
public record Call(
    Caller caller,
    Networks networks,
    Map<String, String> path,
    MultiMap query,
    MultiMap headers,
    Buffer body) {

  /** The path's {@code {network}}. */
  public Network network() {
    return network(Objects.requireNonNull(path.get("network")));
  }

  /** A network that the query or the body names. */
  public Network network(String name) {
    return networks
        .find(name)
        .orElseThrow(
            () -> new Problem(404, "unknown_network", "The networks are " + networks.names()));
  }

  /** A part of the path that is a positive number, as a user id is. */
  public long number(String name) {
    return Params.positive(name, path.get(name));
  }

  /** A part of the path that is an id of at most so many bytes. */
  public String id(String name, int maxBytes) {
    String id = Objects.requireNonNull(path.get(name));
    if (!Check.isId(id, maxBytes)) {
      throw Problem.invalidParameter(name, Check.idRule(maxBytes));
    }
    return id;
  }

  /** The body as a record, whose constructor checks it. An unknown field is refused. */
  public <T> T read(Class<T> type) {
    if (body.length() == 0) {
      throw new Problem(400, "malformed_json", "not JSON: the body is empty");
    }
    try {
      return Json.read(body.getBytes(), type);
    } catch (InvalidJson e) {
      String fault = String.valueOf(e.getMessage());
      throw e.malformed() ? new Problem(400, "malformed_json", fault) : invalidField(fault);
    }
  }

  /** A value in the query; null also if it is blank, as a form sends a field left empty. */
  public @Nullable String param(String name) {
    String value = query.get(name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  /** An RFC 3339 time in the query. A plus that was not escaped arrives as a space. */
  public @Nullable Instant time(String name) {
    String text = param(name);
    try {
      return text == null ? null : Json.read(Json.bytes(text.replace(' ', '+')), Instant.class);
    } catch (InvalidJson _) {
      throw Problem.invalidParameter(name, "must be an RFC 3339 time");
    }
  }

  public Paging paging() {
    return Paging.of(param("limit"), param("cursor"));
  }

  /** Whether a list is wanted as a {@link Sheet}: by {@code format=csv}, else by Accept. */
  public boolean wantsCsv() {
    String format = param("format");
    if (format == null) {
      return String.valueOf(headers.get("Accept")).startsWith("text/csv");
    }
    if (!format.equals("csv") && !format.equals("json")) {
      throw Problem.invalidParameter("format", "must be json or csv");
    }
    return format.equals("csv");
  }

  /** The header that makes a call safe to repeat. */
  public String idempotencyKey() {
    String key = headers.get("Idempotency-Key");
    if (key == null || !Check.isId(key, Limits.REFERENCE_BYTES)) {
      throw Problem.invalidParameter(
          "The header Idempotency-Key", Check.idRule(Limits.REFERENCE_BYTES));
    }
    return key;
  }

  /** Logs what the caller did, in the transaction that does it. See {@link ActionLog#append}. */
  public void log(Transaction transaction, String action, String subject, Object detail) {
    ActionLog.append(transaction.sql(), caller.name(), action, subject, detail);
  }

  /** A GET's answer may be sent back, but then what it repeats of the path must agree. */
  public static void repeatsPath(String field, @Nullable Object inBody, Object inPath) {
    if (inBody != null && !inBody.equals(inPath)) {
      throw invalidField(field + " differs from the path's");
    }
  }

  /** The refusal of a body. The fault starts with the field's name. */
  public static Problem invalidField(String fault) {
    return new Problem(422, "invalid_field", fault);
  }
}
