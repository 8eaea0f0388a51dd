package io.rebate.core.format;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.rebate.core.order.Facts;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** How one format's rows become facts. */
abstract class Mapping {
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  private final Set<String> wrappers;
  private final Map<String, Integer> slots = new HashMap<>();

  /**
   * Takes two lists of names, parted by white space.
   *
   * @param wrappers the keys under which envelopes hold rows or further envelopes
   * @param fields all that {@link #facts} reads; the parser skips the rest
   */
  Mapping(String wrappers, String fields) {
    this.wrappers = Set.copyOf(WORDS.splitToList(wrappers));
    // The parser's names are interned too, so a look-up need not compare characters.
    WORDS.split(fields).forEach(field -> slots.put(field.intern(), slots.size()));
  }

  /** Throws a {@link Refusal} for a bad row. */
  abstract Facts facts(String network, Fields row);

  final boolean hasEnvelopes() {
    return !wrappers.isEmpty();
  }

  final boolean isWrapper(String key) {
    return wrappers.contains(key);
  }

  final int fieldCount() {
    return slots.size();
  }

  /** Where a row keeps this field, or -1 if it is not needed. */
  final int slot(String field) {
    Integer slot = slots.get(field);
    return slot == null ? -1 : slot;
  }
}
