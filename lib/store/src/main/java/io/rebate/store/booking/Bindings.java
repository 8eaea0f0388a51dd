package io.rebate.store.booking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rebate.core.money.Binding;
import io.rebate.core.money.Order;
import io.rebate.core.order.OrderKey;
import io.rebate.store.sql.Lookup;
import io.rebate.store.sql.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Which user has which tag, and when. */
public final class Bindings {
  private static final String OF_TAG =
      "SELECT * FROM bindings WHERE network = ? AND tag = ? ORDER BY span";
  private static final String OF_TAGS =
      "SELECT tag, user_id, valid_from, valid_until FROM bindings FORCE INDEX (PRIMARY)"
          + " WHERE network = ? AND tag IN (%s)";

  /** The answer to {@link #bind}. */
  public sealed interface Outcome {}

  /** The user has the tag. Its unowned orders follow as {@link Adoptions} runs {@code adoption}. */
  public record Bound(Binding binding, long adoption) implements Outcome {}

  /** Another binding covers some of the time asked for. */
  public record Taken(Binding by) implements Outcome {}

  /** The user that an order goes to, and the tag that led there if the order named none. */
  public record Holder(long userId, @Nullable String tag) {}

  /** A tag on its network. */
  public record Tag(String network, String text) {
    static Tag of(Row row) throws SQLException {
      return new Tag(row.text("network"), row.text("tag"));
    }
  }

  private Bindings() {}

  /** The tag's binding that has not been deleted. */
  public static Optional<Binding> current(Handle sql, String network, String tag) {
    return spans(sql, OF_TAG, network, tag).stream().filter(b -> b.until() == null).findAny();
  }

  /** The tag's newest binding, deleted or not. */
  public static Optional<Binding> last(Handle sql, String network, String tag) {
    return spans(sql, OF_TAG, network, tag).stream().reduce((older, newer) -> newer);
  }

  /** Hands all of one user's spans of a tag to another. The orders under them stay as they are. */
  public static void move(Handle sql, String network, String tag, long fromUserId, long toUserId) {
    sql.execute(
        "UPDATE bindings SET user_id = ? WHERE network = ? AND tag = ? AND user_id = ?",
        toUserId,
        network,
        tag,
        fromUserId);
    KnownBindings.changed(sql, network, tag);
  }

  /**
   * Gives a tag to a user. Binding it to the same user again changes nothing, unless it moves
   * {@code from}.
   *
   * @param from by default ever, or the end of the tag's last binding
   */
  public static Outcome bind(
      Transaction transaction, String network, String tag, long userId, @Nullable Instant from) {
    Handle sql = transaction.sql();
    List<Binding> past = new ArrayList<>(spans(sql, OF_TAG + " FOR UPDATE", network, tag));
    Binding open = null;
    if (!past.isEmpty() && past.getLast().until() == null) {
      open = past.removeLast();
      if (open.userId() != userId) {
        return new Taken(open);
      }
    }
    Binding last = past.isEmpty() ? null : past.getLast();
    Instant free = last == null ? Instant.EPOCH : requireNonNull(last.until());
    Instant start = from != null ? from : open != null ? open.from() : free;
    if (last != null && start.isBefore(free)) {
      return new Taken(last);
    }
    sql.execute(
        open == null
            ? "INSERT INTO bindings (valid_from, user_id, network, tag, span) VALUES (?, ?, ?, ?, ?)"
            : "UPDATE bindings SET valid_from = ?, user_id = ?"
                + " WHERE network = ? AND tag = ? AND span = ?",
        start,
        userId,
        network,
        tag,
        past.size());
    if (open != null && !start.equals(open.from())) {
      KnownBindings.changed(sql, network, tag);
    }
    return new Bound(new Binding(userId, start, null), Adoptions.start(sql, network, tag));
  }

  /** Ends the tag's binding now; it still covers the orders created so far. False if none. */
  public static boolean unbind(Transaction transaction, String network, String tag) {
    Instant now = transaction.now();
    boolean ended =
        transaction
                .sql()
                .execute(
                    "UPDATE bindings SET valid_until = ?, valid_from = LEAST(valid_from, ?)"
                        + " WHERE network = ? AND tag = ? AND valid_until IS NULL",
                    now,
                    now,
                    network,
                    tag)
            > 0;
    if (ended) {
      KnownBindings.changed(transaction.sql(), network, tag);
    }
    return ended;
  }

  /**
   * Finds users for the orders that have no owner: the one named, else that of the first tag whose
   * binding covers the order. Most first tags have only ever had one user, which a look-up by whole
   * key finds at half the cost of a range; the others take a second look-up.
   */
  static Map<OrderKey, Holder> holders(Handle sql, List<Order> orders) {
    return holders(sql, orders, tag -> null, (tag, binding) -> {});
  }

  /**
   * The same, but asks {@code known} for an order's first tag before MySQL, and tells {@code used}
   * of each binding from MySQL that gave an order its user.
   */
  static Map<OrderKey, Holder> holders(
      Handle sql,
      List<Order> orders,
      Function<Tag, @Nullable Binding> known,
      BiConsumer<Tag, Binding> used) {
    Map<OrderKey, Holder> holders = HashMap.newHashMap(orders.size());
    ListMultimap<String, Order> tagged = ArrayListMultimap.create();
    for (Order order : orders) {
      if (order.owner() == null && order.facts().snapshot() != null) {
        Long named = order.facts().attribution().userId();
        Holder holder = named == null ? recall(order, known) : new Holder(named, null);
        if (holder == null) {
          tagged.put(order.key().network(), order);
        } else {
          holders.put(order.key(), holder);
        }
      }
    }
    for (String network : tagged.keySet()) {
      Search search = new Search(sql, network, holders, used);
      List<Order> left =
          search.run(OF_TAGS + " AND span = 0", tagged.get(network), Bindings::firstTag);
      search.run(OF_TAGS, left, Order::openTags);
    }
    return holders;
  }

  private static @Nullable Holder recall(Order order, Function<Tag, @Nullable Binding> known) {
    List<String> tags = firstTag(order);
    Binding binding =
        tags.isEmpty() ? null : known.apply(new Tag(order.key().network(), tags.getFirst()));
    return binding != null && binding.covers(createdAt(order))
        ? new Holder(binding.userId(), tags.getFirst())
        : null;
  }

  private static Instant createdAt(Order order) {
    return requireNonNull(order.facts().snapshot()).createdAt();
  }

  private static List<String> firstTag(Order order) {
    List<String> own = order.facts().attribution().tags();
    return own.isEmpty() ? order.openTags() : own.subList(0, 1);
  }

  private record Search(
      Handle sql, String network, Map<OrderKey, Holder> holders, BiConsumer<Tag, Binding> used) {
    /** Returns the orders that still have no holder. */
    List<Order> run(String query, List<Order> orders, Function<Order, List<String>> tagsOf) {
      Map<String, List<Binding>> spans = HashMap.newHashMap(orders.size());
      orders.forEach(
          order -> tagsOf.apply(order).forEach(tag -> spans.put(tag, new ArrayList<>(1))));
      Lookup.eachByNetwork(
          sql,
          query,
          Map.of(network, spans.keySet()),
          row -> requireNonNull(spans.get(row.text("tag"))).add(read(row)));
      List<Order> left = new ArrayList<>();
      for (Order order : orders) {
        Holder holder = firstCovering(tagsOf.apply(order), spans, createdAt(order));
        if (holder == null) {
          left.add(order);
        } else {
          holders.put(order.key(), holder);
        }
      }
      return left;
    }

    private @Nullable Holder firstCovering(
        List<String> tags, Map<String, List<Binding>> spans, Instant time) {
      for (String tag : tags) {
        for (Binding binding : requireNonNull(spans.get(tag))) {
          if (binding.covers(time)) {
            used.accept(new Tag(network, tag), binding);
            return new Holder(binding.userId(), tag);
          }
        }
      }
      return null;
    }
  }

  private static List<Binding> spans(Handle sql, String query, String network, String tag) {
    return sql.select(query, network, tag).map(Row.as(Bindings::read)).list();
  }

  static Binding read(Row row) throws SQLException {
    return new Binding(
        row.number("user_id"), row.time("valid_from"), row.timeOrNull("valid_until"));
  }
}
