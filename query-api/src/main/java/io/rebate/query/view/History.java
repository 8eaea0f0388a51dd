package io.rebate.query.view;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.ImmutableList;
import io.rebate.cache.Entry;
import io.rebate.core.Json;
import io.rebate.query.tier.GuardedMySql;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.Source;
import io.rebate.query.tier.TieredCache;
import io.rebate.service.http.Paging;
import io.rebate.store.read.Versioned;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jdbi.v3.core.Handle;
import tools.jackson.databind.JsonNode;

/**
 * A user's list whose items have rising numeric ids, such as the ledger. Its first page is cached,
 * and the others come from MySQL.
 *
 * @param key the first page's, for a user
 * @param id gives what an item's JSON has as {@code id}
 */
public record History<T>(
    TieredCache cache,
    GuardedMySql mysql,
    Kind kind,
    LongFunction<String> key,
    Reader<T> reader,
    Function<T, String> id)
    implements Endpoint {

  private static final Paging FIRST = new Paging(Paging.DEFAULT_LIMIT, null);
  private static final String MORE = "more";

  /** Reads a user's items with ids below one, newest first. */
  public interface Reader<T> {
    Versioned<T> page(Handle sql, long userId, long beforeId, int limit);
  }

  @Override
  public CompletableFuture<Served<Answer>> answer(Question question) {
    long userId = question.user();
    Paging paging = question.paging();
    if (paging.cursor() != null) {
      return fromMySql(userId, paging);
    }
    var view = new ReadyMade(kind, key.apply(userId), sql -> firstPage(sql, userId));
    CompletableFuture<Served<Answer>> cached = cache.get(view, question.minVersion());
    if (paging.equals(FIRST)) {
      return cached;
    }
    return cached.thenCompose(first ->
        paging.limit() > FIRST.limit() && first.value().note.equals(MORE)
            ? fromMySql(userId, paging)
            : completedFuture(first.with(cut(first.value(), paging))));
  }

  private Entry firstPage(Handle sql, long userId) {
    Versioned<T> items = reader.page(sql, userId, Long.MAX_VALUE, FIRST.limit() + 1);
    Paging.Page<T> page = FIRST.page(items.rows(), id);
    return Entry.of(items.version(), page.next() == null ? "" : MORE, Json.bytes(page));
  }

  private CompletableFuture<Served<Answer>> fromMySql(long userId, Paging paging) {
    long beforeId = paging.after(Long::valueOf, Long.MAX_VALUE);
    return mysql.read(
        kind.label(),
        key.apply(userId) + ":" + beforeId,
        sql -> {
          Versioned<T> items = reader.page(sql, userId, beforeId, paging.limit() + 1);
          Answer page = Answer.json(paging.page(items.rows(), id));
          return new Served<>(page, items.version(), Source.MYSQL, false);
        });
  }

  private static Answer cut(Answer first, Paging paging) {
    List<JsonNode> items =
        ImmutableList.copyOf(Json.read(first.json, JsonNode.class).path("items"));
    return Answer.json(paging.page(items, item -> item.path("id").asString()));
  }
}
