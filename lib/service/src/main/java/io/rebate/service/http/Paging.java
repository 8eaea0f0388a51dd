package io.rebate.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The part of a list that a request asks for. A cursor wraps the last item's position. */
public record Paging(int limit, @Nullable String cursor) {
  public static final int DEFAULT_LIMIT = 20;
  public static final int MAX_LIMIT = 100;

  /** The answer to a request for a list. */
  public record Page<T>(List<T> items, @Nullable String next) {
    public <V> Page<V> map(Function<T, V> view) {
      return new Page<>(items.stream().map(view).toList(), next);
    }
  }

  /** From the query's {@code limit} and {@code cursor}. An empty cursor is the first page. */
  public static Paging of(@Nullable String limit, @Nullable String cursor) {
    long size = limit == null ? DEFAULT_LIMIT : Params.positiveOrZero(limit);
    if (size < 1 || size > MAX_LIMIT) {
      throw Problem.invalidParameter("limit", "must be a whole number from 1 to " + MAX_LIMIT);
    }
    return new Paging((int) size, cursor == null || cursor.isEmpty() ? null : cursor);
  }

  /**
   * The position that the page starts after, or {@code start} without a cursor.
   *
   * @param parser throws IllegalArgumentException for text that is no position
   */
  public <P> P after(Function<String, P> parser, P start) {
    if (cursor == null) {
      return start;
    }
    try {
      return parser.apply(new String(Base64.getUrlDecoder().decode(cursor), UTF_8));
    } catch (IllegalArgumentException _) {
      throw Problem.invalidParameter("cursor", "is not one that this list gave");
    }
  }

  /** Makes the page from up to {@code limit + 1} items: the extra one shows that more follow. */
  public <T> Page<T> page(List<T> items, Function<T, String> position) {
    if (items.size() <= limit) {
      return new Page<>(items, null);
    }
    return new Page<>(items.subList(0, limit), cursorAfter(position.apply(items.get(limit - 1))));
  }

  public static String cursorAfter(String position) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(position.getBytes(UTF_8));
  }
}
