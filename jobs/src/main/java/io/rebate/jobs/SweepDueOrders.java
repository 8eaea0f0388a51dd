package io.rebate.jobs;

import static java.util.Objects.requireNonNull;

import io.rebate.store.booking.DueOrders;
import io.rebate.store.booking.DueOrders.Due;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.connector.datagen.source.GeneratorFunction;
import org.jspecify.annotations.Nullable;

/**
 * Pages through the index of due times, again and again. Each pass starts at the beginning, so an
 * order that was named and then lost in a crash is named again. {@code JdbcSource} does not fit:
 * its queries can't follow on from the last row read.
 */
final class SweepDueOrders implements GeneratorFunction<Long, List<Due>> {
  private static final long serialVersionUID = 1;
  private static final int PAGE = 5000;
  private static final Duration BETWEEN_PASSES = Duration.ofMillis(250);

  private final MySql mysql;
  private transient MySql.@Nullable Session session;
  private transient @Nullable Due last;

  private SweepDueOrders(MySql mysql) {
    this.mysql = mysql;
  }

  static DataGeneratorSource<List<Due>> source(MySql mysql) {
    return new DataGeneratorSource<>(
        new SweepDueOrders(mysql), Long.MAX_VALUE, Types.LIST(Types.POJO(Due.class)));
  }

  @Override
  public void open(SourceReaderContext context) {
    session = mysql.open();
  }

  @Override
  public List<Due> map(Long unused) throws InterruptedException {
    if (last == null) {
      Thread.sleep(BETWEEN_PASSES);
    }
    List<Due> page =
        requireNonNull(session).jdbi().withHandle(sql -> DueOrders.page(sql, last, PAGE));
    last = page.size() < PAGE ? null : page.get(PAGE - 1);
    return page;
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
