package io.rebate.store.read;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import io.rebate.store.sql.Lookup;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;

/**
 * The top of a user's order list. A statement costs MySQL as much as ten rows do, so many users'
 * are read together: first the index, to see where each list's top ends, then just those rows.
 *
 * @param version the account's; the orders are those of this version or a later one
 * @param oldestMillis when the user's first order was created; 0 if there is none
 */
public record NewestOrders(long version, List<ShownOrder> orders, long oldestMillis) {
  /** On average. Users with so many orders that they use this up are read one by one. */
  private static final int INDEX_ROWS_PER_USER = 64;

  private static final NewestOrders NO_ACCOUNT = new NewestOrders(0, List.of(), 0);
  private static final String BY_USER = " FROM orders FORCE INDEX (by_user) WHERE ";
  private static final String OF_MANY = "SELECT " + ShownOrder.COLUMNS + BY_USER;
  private static final String OLDEST_FIRST = " ORDER BY user_id, created_at, network, order_id";
  private static final String OF_ONE =
      "SELECT (SELECT MIN(created_at) FROM orders WHERE user_id = %1$s) AS oldest, "
          + ShownOrder.COLUMNS
          + BY_USER
          + "user_id = %1$s ORDER BY "
          + OrderRange.NEWEST_FIRST
          + " LIMIT ";

  /** Up to {@code limit} orders for each of these users, newest first. */
  public static Map<Long, NewestOrders> of(Handle sql, Set<Long> users, int limit) {
    Map<Long, Long> versions = versions(sql, users);
    Map<Long, NewestOrders> together =
        versions.size() > 1 ? together(sql, versions, limit) : Map.of();
    return Maps.toMap(
        users,
        user -> {
          NewestOrders read = together.get(user);
          Long version = versions.get(user);
          return read != null
              ? read
              : version == null ? NO_ACCOUNT : alone(sql, user, version, limit);
        });
  }

  private static NewestOrders alone(Handle sql, long user, long version, int limit) {
    List<ShownOrder> orders = new ArrayList<>();
    long[] oldest = {0};
    Lookup.each(
        sql,
        OF_ONE + limit,
        List.of(user),
        row -> {
          orders.add(ShownOrder.read(row));
          oldest[0] = row.number("oldest");
        });
    return new NewestOrders(version, orders, oldest[0]);
  }

  /** Leaves out a user whose account changed meanwhile, as the statements may then disagree. */
  private static Map<Long, NewestOrders> together(Handle sql, Map<Long, Long> versions, int limit) {
    Map<Long, List<Long>> times = creationTimes(sql, versions.keySet());
    if (times.isEmpty()) {
      return Map.of();
    }
    String tops =
        times.entrySet().stream()
            .map(user -> top(user.getKey(), user.getValue(), limit))
            .collect(joining(" OR "));
    Map<Long, List<ShownOrder>> orders = new HashMap<>();
    Lookup.all(
        sql,
        OF_MANY + tops + OLDEST_FIRST,
        row ->
            orders
                .computeIfAbsent(row.number("user_id"), user -> new ArrayList<>())
                .add(ShownOrder.read(row)));
    Map<Long, Long> versionsAfter = versions(sql, times.keySet());
    Map<Long, NewestOrders> unchanged = new HashMap<>();
    times.forEach((user, created) -> {
      Long version = versions.get(user);
      if (version != null && version.equals(versionsAfter.get(user))) {
        List<ShownOrder> top = orders.getOrDefault(user, List.of()).reversed();
        List<ShownOrder> newest = top.subList(0, Math.min(limit, top.size()));
        unchanged.put(user, new NewestOrders(version, newest, created.getFirst()));
      }
    });
    return Map.copyOf(unchanged);
  }

  private static String top(long user, List<Long> times, int limit) {
    long from = times.get(Math.max(0, times.size() - limit));
    return "(user_id = " + user + " AND created_at >= " + from + ")";
  }

  /** Oldest first, for the users whose orders were all seen. */
  private static Map<Long, List<Long>> creationTimes(Handle sql, Set<Long> users) {
    int most = INDEX_ROWS_PER_USER * users.size();
    TreeMap<Long, List<Long>> times = new TreeMap<>();
    Lookup.all(
        sql,
        "SELECT user_id, created_at%s user_id IN (%s) ORDER BY user_id, created_at LIMIT %s"
            .formatted(BY_USER, Joiner.on(',').join(users), most),
        row ->
            times
                .computeIfAbsent(row.number("user_id"), user -> new ArrayList<>())
                .add(row.number("created_at")));
    if (times.values().stream().mapToInt(List::size).sum() == most) {
      times.pollLastEntry();
    }
    return times;
  }

  private static Map<Long, Long> versions(Handle sql, Collection<Long> users) {
    Map<Long, Long> versions = new HashMap<>();
    Lookup.each(
        sql,
        "SELECT user_id, version FROM accounts WHERE user_id IN (%s)",
        users,
        row -> versions.put(row.number("user_id"), row.number("version")));
    return versions;
  }
}
