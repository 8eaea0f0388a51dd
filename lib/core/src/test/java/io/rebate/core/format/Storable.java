package io.rebate.core.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.Limits;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Refund;
import io.rebate.core.order.Snapshot;
import java.time.Instant;
import java.util.stream.Stream;

/** What MySQL's columns take, and what the money rules count on. */
public final class Storable {
  public static final Instant NOW = Fixtures.NOW;

  private Storable() {}

  public static void assertStorable(Facts facts, String what) {
    assertPrintable(facts.key().orderId(), Limits.ID_BYTES, what);
    facts.attribution().tags().forEach(tag -> assertPrintable(tag, Limits.TAG_BYTES, what));
    Long userId = facts.attribution().userId();
    assertThat(userId == null || userId > 0).as(what).isTrue();
    for (Refund refund : facts.refunds()) {
      assertPrintable(refund.id(), Limits.ID_BYTES, what);
      assertThat(isAmount(refund.commissionFen()) && isTime(refund.modifiedAt())).as(what).isTrue();
    }
    Snapshot snapshot = facts.snapshot();
    if (snapshot == null) {
      return;
    }
    Item item = snapshot.item();
    assertPrintable(snapshot.buyerNumber(), Limits.ID_BYTES, what);
    Stream.of(item.id(), item.shopId(), item.categoryId(), snapshot.channel())
        .forEach(name -> assertPrintable(name == null ? "" : name, Limits.NAME_BYTES, what));
    String title = item.title() == null ? "" : item.title();
    assertThat(UTF_8.newEncoder().canEncode(title)).as(what).isTrue();
    assertThat(title.codePoints().count()).as(what).isLessThanOrEqualTo(Limits.TITLE_LENGTH);
    assertThat(Stream.of(snapshot.paidFen(), snapshot.commissionFen()))
        .as(what)
        .allMatch(Storable::isAmount);
    assertThat(Stream.of(snapshot.createdAt(), snapshot.modifiedAt(), snapshot.confirmedAt()))
        .as(what)
        .allMatch(Storable::isTime);
    assertThat(snapshot.confirmedAt() != null)
        .as(what)
        .isEqualTo(snapshot.status() == OrderStatus.CONFIRMED);
  }

  public static void assertPrintable(String text, int maxBytes, String what) {
    assertThat(
            UTF_8.newEncoder().canEncode(text)
                && text.getBytes(UTF_8).length <= maxBytes
                && text.chars().noneMatch(Character::isISOControl))
        .as("%s: %s", what, text)
        .isTrue();
  }

  private static boolean isAmount(Long fen) {
    return fen == null || (fen >= 0 && fen <= Limits.MAX_FEN);
  }

  private static boolean isTime(Instant time) {
    return time == null
        || (time.toString().startsWith("20")
            && time.equals(Instant.ofEpochMilli(time.toEpochMilli()))
            && !time.isAfter(NOW.plus(Limits.CLOCK_LEAD)));
  }
}
