package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkArgument;

import io.rebate.core.Check;
import io.rebate.core.Limits;
import io.rebate.core.order.OrderKey;
import io.rebate.store.correction.Correction;
import io.rebate.store.correction.Selection;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The bodies that start corrections. Each checks itself, and says what it asks for. */
final class CorrectionBodies {
  interface Body {
    Correction.Request toRequest(String actor);
  }

  record Reprice(
      @Nullable String network,
      @Nullable String orderId,
      @Nullable Long userId,
      @Nullable String ruleId,
      @Nullable Instant from,
      @Nullable Instant until,
      @Nullable Long rulebookVersion,
      RulebookRoutes.@Nullable Document rulebook,
      @Nullable Boolean dryRun,
      @Nullable String reason)
      implements Body {
    Reprice {
      checkSelection(network, orderId, userId, from, until);
      Check.id("ruleId", ruleId, Limits.ID_BYTES);
      checkArgument(
          orderId != null || userId != null || ruleId != null || from != null || until != null,
          "name the orders by ruleId, from, until, userId or orderId");
      checkArgument(
          (rulebookVersion == null) != (rulebook == null),
          "send either rulebookVersion or, for a dry run, a draft as rulebook");
      checkArgument(
          rulebook == null || isSet(dryRun), "rulebook is a draft: publish it, or send dryRun");
      checkReason(reason, dryRun);
    }

    @Override
    public Correction.Request toRequest(String actor) {
      var orders = new Selection(network, orderId, userId, null, ruleId, from, until);
      return new Correction.Request(
          Correction.Kind.REPRICE, orders, rulebookVersion, null, isSet(dryRun), reason, actor);
    }
  }

  record Reassign(
      String network,
      @Nullable String orderId,
      @Nullable String tag,
      @Nullable Long fromUserId,
      Long toUserId,
      @Nullable Boolean dryRun,
      @Nullable String reason)
      implements Body {
    Reassign {
      Check.text("network", network);
      Check.id("orderId", orderId, Limits.ID_BYTES);
      Check.id("tag", tag, Limits.TAG_BYTES);
      checkArgument((orderId == null) != (tag == null), "send either orderId or tag");
      checkArgument(fromUserId == null || tag != null, "fromUserId goes only with a tag");
      checkUser("fromUserId", fromUserId);
      Check.range("toUserId", toUserId, 1, Long.MAX_VALUE);
      checkReason(reason, dryRun);
    }

    @Override
    public Correction.Request toRequest(String actor) {
      var orders = new Selection(network, orderId, fromUserId, tag, null, null, null);
      return new Correction.Request(
          Correction.Kind.REASSIGN, orders, null, toUserId, isSet(dryRun), reason, actor);
    }
  }

  record Release(
      @Nullable String network,
      @Nullable String orderId,
      @Nullable Long userId,
      @Nullable Instant from,
      @Nullable Instant until,
      @Nullable Boolean dryRun,
      @Nullable String reason)
      implements Body {
    Release {
      checkSelection(network, orderId, userId, from, until);
      checkArgument(
          orderId != null || userId != null || from != null || until != null,
          "name the orders by orderId, userId, from or until");
      checkReason(reason, dryRun);
    }

    @Override
    public Correction.Request toRequest(String actor) {
      var orders = new Selection(network, orderId, userId, null, null, from, until);
      return new Correction.Request(
          Correction.Kind.RELEASE, orders, null, null, isSet(dryRun), reason, actor);
    }
  }

  /** {@code orderVersion} is the one that the operator looked at. */
  record ClearDispute(
      String network,
      String orderId,
      @Nullable Long orderVersion,
      @Nullable Boolean dryRun,
      @Nullable String reason)
      implements Body {
    ClearDispute {
      Check.text("network", network);
      Check.requiredId("orderId", orderId, Limits.ID_BYTES);
      checkReason(reason, dryRun);
    }

    OrderKey key() {
      return new OrderKey(network, orderId);
    }

    @Override
    public Correction.Request toRequest(String actor) {
      return new Correction.Request(
          Correction.Kind.CLEAR_DISPUTE,
          Selection.of(key()),
          null,
          null,
          isSet(dryRun),
          reason,
          actor);
    }
  }

  private CorrectionBodies() {}

  private static void checkSelection(
      @Nullable String network,
      @Nullable String orderId,
      @Nullable Long userId,
      @Nullable Instant from,
      @Nullable Instant until) {
    Check.id("orderId", orderId, Limits.ID_BYTES);
    checkArgument(orderId == null || network != null, "orderId needs its network");
    checkUser("userId", userId);
    checkArgument(from == null || until == null || from.isBefore(until), "from must precede until");
  }

  private static void checkUser(String field, @Nullable Long userId) {
    if (userId != null) {
      Check.range(field, userId, 1, Long.MAX_VALUE);
    }
  }

  private static void checkReason(@Nullable String reason, @Nullable Boolean dryRun) {
    if (reason != null || !isSet(dryRun)) {
      Check.reason(reason);
    }
  }

  private static boolean isSet(@Nullable Boolean flag) {
    return flag != null && flag;
  }
}
