package io.rebate.gateway.pull;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.format.PayloadException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One reading of a span, so that no later pass can hide a row that paging lost. */
class PagingTest {
  private final long start = Book.now() - 30 * 3600;

  @ParameterizedTest
  @CsvSource({"taobao, true", "pdd, true", "pdd, false", "jd, true", "jd, false"})
  void noRowIsLostWhenOthersLeaveOrAppearBetweenPages(String name, boolean includesEnd)
      throws PayloadException {
    long seed = name.hashCode();
    var random = new Random(seed);
    StandIn network = Rig.standIn(name);
    network.includesEnd = includesEnd;
    for (int i = 0; i < 1500; i++) {
      network.orders.add(
          start, i % 3 == 0 ? start + random.nextInt(27 * 3600) : start + random.nextInt(5));
    }
    var latecomers = new AtomicInteger(8);
    network.afterPage =
        (book, page) -> {
          if (page.size() >= 50) {
            book.update(page.get(random.nextInt(page.size())).number());
            if (random.nextBoolean() && latecomers.getAndDecrement() > 0) {
              book.add(start, start + 5);
              book.add(start, start + 5);
            }
          }
        };

    try (var rig = new Rig(network).withTopics()) {
      assertThat(rig.backfill(start, start + 27 * 3600).unread()).isEmpty();

      // What has moved to the present, or came late, is for other windows and passes.
      assertThat(rig.stale(network))
          .as("seed %d", seed)
          .isNotEmpty()
          .allMatch(order -> order.stage() > 0 || order.number() >= 1500);
      assertThat(network.events).doesNotContain("too long");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"taobao", "pdd", "jd"})
  void anExactlyFullLastPageEndsTheWindowAndNoRowIsSentTwice(String name) throws PayloadException {
    StandIn network = Rig.standIn(name);
    fill(network, 400, start, start);

    try (var rig = new Rig(network).withTopics()) {
      assertThat(rig.backfill(start, start)).isEqualTo(new Backfill.Result(400, 0, List.of()));
      assertThat(rig.stale(network)).isEmpty();
      assertThat(rig.records()).isEqualTo(400);
    }
  }

  @Test
  void anEmptyPageThatPinduoduosCountContradictsIsAskedForAgain() throws PayloadException {
    var pdd = new PddStandIn();
    fill(pdd, 60, start, start);
    var pages = new AtomicInteger();
    pdd.afterPage =
        (book, page) -> {
          if (pages.incrementAndGet() == 1) {
            pdd.scripted.add("{'order_list_get_response':{'total_count':60,'order_list':[]}}");
          }
        };
    try (var rig = new Rig(pdd).withTopics()) {
      assertThat(rig.backfill(start, start)).isEqualTo(new Backfill.Result(60, 0, List.of()));
      assertThat(rig.stale(pdd)).isEmpty();
    }
  }

  @Test
  void aCountThatStaysAboveItsRowsIsAGap() {
    var pdd = new PddStandIn();
    fill(pdd, 60, start, start);
    pdd.withheld = 1;
    try (var rig = new Rig(pdd).withTopics()) {
      Backfill.Result result = rig.backfill(start, start + 3600);

      assertThat(result.accepted()).isEqualTo(60);
      assertThat(result.unread()).singleElement().asString().contains("fewer rows than");
    }
  }

  @Test
  void taobaosWindowsNarrowOnceDuringASale() throws PayloadException {
    var taobao = new TaobaoStandIn();
    taobao.inSale = true;
    for (int minute = 0; minute <= 360; minute++) {
      taobao.orders.add(start, start + 60L * minute);
      taobao.refunds.add(start, start + 60L * minute);
    }

    try (var rig = new Rig(taobao).withTopics()) {
      assertThat(rig.backfill(start, start + 6 * 3600).unread()).isEmpty();
      assertThat(rig.stale(taobao)).isEmpty();
      assertThat(rig.staleRefunds(taobao)).isEmpty();
      assertThat(taobao.events.count("too long")).as("once for each feed").isEqualTo(2);
    }
  }

  @Test
  void twoSecondsThatOverflowOnlyTogetherAreReadApart() throws PayloadException {
    var jd = new JdStandIn();
    fill(jd, 5100, start, start);
    fill(jd, 5100, start, start + 1);

    try (var rig = new Rig(jd).withTopics()) {
      assertThat(rig.backfill(start - 1000, start + 1000).unread()).isEmpty();
      assertThat(rig.stale(jd)).isEmpty();
      assertThat(rig.progress).noneMatch(line -> line.contains("sweeping"));
    }
  }

  @ParameterizedTest
  @CsvSource({"jd, 1", "taobao, 100"})
  void anOutageInACrowdedSecondIsWaitedOutAndMakesNoGap(String name, int afterPages)
      throws PayloadException {
    StandIn network = Rig.standIn(name);
    network.includesEnd = name.equals("jd");
    fill(network, 5100, start, start);
    fill(network, 5100, start, network.includesEnd ? start + 1 : start);
    var pages = new AtomicInteger();
    network.afterPage =
        (book, page) -> {
          if (pages.incrementAndGet() == afterPages) {
            network.scripted.addAll(Collections.nCopies(5, "<html>"));
          }
        };
    try (var rig = new Rig(network).withTopics()) {
      assertThat(rig.backfill(start, start).unread()).isEmpty();
      assertThat(network.scripted).isEmpty();
      assertThat(rig.progress).noneMatch(line -> line.contains("sweeping"));
      assertThat(rig.stale(network)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSecondPastTaobaosCapIsReadByTheCursorOrElseByCreationTime(boolean capsTheCursor)
      throws PayloadException {
    var taobao = new TaobaoStandIn();
    taobao.capsTheCursor = capsTheCursor;
    taobao.includesEnd = false;
    fill(taobao, 150, start - 40 * 86_400, start);
    fill(taobao, 9990, start - 86_400, start);

    try (var rig = new Rig(taobao).withTopics()) {
      assertThat(rig.backfill(start, start).unread()).isEmpty();
      assertThat(rig.stale(taobao)).isEmpty();
      assertThat(rig.progress.stream().anyMatch(line -> line.contains("sweeping")))
          .isEqualTo(capsTheCursor);
    }
  }

  @Test
  void aSecondThatNoQueryReachesIsReportedAndStopsNoOther() throws PayloadException {
    var jd = new JdStandIn();
    long old = Book.now() - 89 * 86_400;
    fill(jd, 10_001, old, old);
    fill(jd, 3, old - 9, old + 1);

    try (var rig = new Rig(jd).withTopics()) {
      assertThat(rig.backfill(old - 5, old + 5).unread())
          .singleElement()
          .asString()
          .contains("some are unread");
      assertThat(rig.stale(jd)).hasSize(10_001);
    }
  }

  @Test
  void whatIsOlderThanNinetyDaysIsReportedAndTheRestIsRead() {
    var pdd = new PddStandIn();
    long old = Book.now() - 89 * 86_400;
    fill(pdd, 3, old, old);

    try (var rig = new Rig(pdd).withTopics()) {
      Backfill.Result result = rig.backfill(old - 5 * 86_400, old);

      assertThat(result.accepted()).isEqualTo(3);
      assertThat(result.unread()).singleElement().asString().contains("older than the 90 days");
    }
  }

  static void fill(StandIn network, int orders, long created, long updated) {
    for (int i = 0; i < orders; i++) {
      network.orders.add(created, updated);
    }
  }
}
