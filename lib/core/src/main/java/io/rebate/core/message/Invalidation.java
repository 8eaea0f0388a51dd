package io.rebate.core.message;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.rebate.core.Json;
import java.util.List;

/**
 * All that one transaction changed, each with its new version. The same bytes go into the outbox
 * and onto the invalidations topic.
 *
 * @param id the outbox row's key: random, so it says nothing of commit order
 * @param rulebookVersion the version that the transaction published, or 0
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Invalidation(
    long id,
    List<AccountChange> accounts,
    List<OrderChange> orders,
    List<ProductChange> products,
    long rulebookVersion) {

  /**
   * An account's version rises with any change to its balance, orders, ledger or withdrawals.
   *
   * @param quarters those of the user's changed orders, by creation time
   * @param ledger whether the user has new entries
   * @param withdrawals whether one of the user's withdrawals is new or changed
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record AccountChange(
      long userId, long version, List<Integer> quarters, boolean ledger, boolean withdrawals) {}

  /** An order that is new or changed, with or without an owner. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record OrderChange(String network, String orderId, long version) {}

  /** A product that is new or changed in the catalogue. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record ProductChange(String network, String itemId, long version) {}

  public byte[] encode() {
    return Json.bytes(this);
  }

  public static Invalidation decode(byte[] json) {
    return Json.MAPPER.readValue(json, Invalidation.class);
  }
}
