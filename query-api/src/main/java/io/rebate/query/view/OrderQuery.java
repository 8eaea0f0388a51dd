package io.rebate.query.view;

import io.rebate.service.http.Paging;
import io.rebate.service.http.Problem;
import io.rebate.store.read.OrderPosition;
import io.rebate.store.read.OrderRange;
import io.rebate.store.read.ShownOrder.Status;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The page of a user's orders that a request asks for. The range ends below the cursor. */
record OrderQuery(OrderRange range, @Nullable Status status, Paging paging) {
  static OrderQuery of(Question question) {
    long userId = question.user();
    Paging paging = question.paging();
    OrderPosition from = time(question, "from", OrderPosition.LOWEST);
    OrderPosition to = time(question, "to", OrderPosition.HIGHEST);
    if (from.createdAtMillis() > to.createdAtMillis()) {
      throw Problem.invalidParameter("from", "must not be later than to");
    }
    OrderPosition cursor = paging.after(Listed::position, to);
    OrderPosition below = cursor.createdAtMillis() < to.createdAtMillis() ? cursor : to;
    return new OrderQuery(
        new OrderRange(userId, from, below), status(question.param("status")), paging);
  }

  boolean isPlainFirstPage() {
    return status == null
        && paging.limit() == Paging.DEFAULT_LIMIT
        && range.equals(OrderRange.all(range.userId()));
  }

  private static OrderPosition time(Question question, String name, OrderPosition absent) {
    String text = question.param(name);
    if (text == null) {
      return absent;
    }
    try {
      // The + of an offset arrives as a space unless the client escapes it.
      OffsetDateTime time = OffsetDateTime.parse(text.replace(' ', '+'));
      return OrderPosition.startOf(time.plusNanos(999_999).toInstant().toEpochMilli());
    } catch (DateTimeException | ArithmeticException _) {
      throw Problem.invalidParameter(name, "must be a time such as 2026-11-11T00:00:00+08:00");
    }
  }

  private static @Nullable Status status(@Nullable String text) {
    try {
      return text == null ? null : Status.valueOf(text.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException _) {
      throw Problem.invalidParameter(
          "status", "must be unpaid, paid, received, confirmed, settled or invalid");
    }
  }
}
