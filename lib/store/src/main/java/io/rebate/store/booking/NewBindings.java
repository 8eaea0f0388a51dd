package io.rebate.store.booking;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rebate.core.money.Binding;
import io.rebate.store.sql.Lookup;
import io.rebate.store.sql.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Binds many tags at once, as an import must. */
public final class NewBindings {
  private static final Table<Map.Entry<Bindings.Tag, Binding>> FIRST_SPANS =
      new Table<Map.Entry<Bindings.Tag, Binding>>("bindings")
          .key("network", tag -> tag.getKey().network())
          .key("tag", tag -> tag.getKey().text())
          .key("span", tag -> 0)
          .column("valid_from", tag -> tag.getValue().from())
          .column("user_id", tag -> tag.getValue().userId());

  private NewBindings() {}

  /**
   * Binds the tags that were never bound, and returns the last binding of each other one. It holds
   * back all bookings until the commit. So no unowned order can appear meanwhile, and only the tags
   * that have some now need an adoption.
   */
  public static Map<Bindings.Tag, Binding> add(Handle sql, Map<Bindings.Tag, Binding> wanted) {
    Controls.lock(sql);
    ListMultimap<String, String> tags = ArrayListMultimap.create();
    wanted.keySet().forEach(tag -> tags.put(tag.network(), tag.text()));
    Map<Bindings.Tag, Binding> present = new HashMap<>();
    Lookup.eachByNetwork(
        sql,
        "SELECT * FROM bindings WHERE network = ? AND tag IN (%s) ORDER BY tag, span",
        tags.asMap(),
        row -> present.put(Bindings.Tag.of(row), Bindings.read(row)));
    FIRST_SPANS.insert(
        sql, wanted.entrySet().stream().filter(tag -> !present.containsKey(tag.getKey())).toList());
    List<Bindings.Tag> awaited = new ArrayList<>();
    Lookup.eachByNetwork(
        sql,
        "SELECT DISTINCT network, tag FROM unowned_tags WHERE network = ? AND tag IN (%s)",
        tags.asMap(),
        row -> awaited.add(Bindings.Tag.of(row)));
    awaited.removeIf(present::containsKey);
    awaited.forEach(tag -> Adoptions.start(sql, tag.network(), tag.text()));
    return present;
  }
}
