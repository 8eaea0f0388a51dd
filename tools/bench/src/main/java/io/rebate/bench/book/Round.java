package io.rebate.bench.book;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Model;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The orders of one run, as Taobao reports them, and the balances that they must end in. */
record Round(TaobaoLoad load, int from, List<byte[]> rows, Map<Long, Balance> balances) {
  static Round of(TaobaoLoad load, int from, int orders) {
    List<Integer> numbers = ContiguousSet.closedOpen(from, from + orders).asList();
    return new Round(
        load,
        from,
        numbers.parallelStream().map(load::row).toList(),
        new Model(load.setup()).balances(Iterables.transform(numbers, load::story), Instant.now()));
  }

  int orders() {
    return rows.size();
  }

  Round first(int orders) {
    return orders >= orders() ? this : of(load, from, orders);
  }

  String lastOrderId() {
    return load.story(from + orders() - 1).orderId();
  }
}
