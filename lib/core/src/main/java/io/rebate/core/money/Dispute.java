package io.rebate.core.money;

import io.rebate.core.order.Flag;
import io.rebate.core.order.Refund;
import io.rebate.core.order.Snapshot;
import java.util.ArrayList;
import java.util.List;

/** What makes an order disputed. */
final class Dispute {
  private Dispute() {}

  /**
   * Names the flagged snapshot and each open refund, each with its time. A repeat has the same name
   * and a newer version another, so clearing these covers only what is known now.
   */
  static List<String> grounds(Snapshot snapshot, List<Refund> refunds) {
    if (snapshot.flag() == Flag.NONE && refunds.isEmpty()) {
      return List.of();
    }
    List<String> grounds = new ArrayList<>();
    if (snapshot.flag() == Flag.RAISED || (snapshot.flag() == Flag.STUCK && refunds.isEmpty())) {
      grounds.add(snapshot.modifiedAt().toEpochMilli() + " flag");
    }
    for (Refund refund : refunds) {
      if (refund.status() == Refund.Status.OPEN) {
        grounds.add(refund.modifiedAt().toEpochMilli() + " refund " + refund.id());
      }
    }
    return List.copyOf(grounds);
  }
}
