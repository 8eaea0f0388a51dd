package io.rebate.store.imports;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rebate.core.imports.Line;
import io.rebate.store.sql.Lookup;
import io.rebate.store.sql.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** A table of the lines that have been taken, each with a hash of its values. */
final class Taken {
  static final Taken FOR_GOOD = new Taken("imported");

  /** A dry run's, so that it too notices a repeat, however large the files are. */
  static final Taken IN_REHEARSAL = new Taken("rehearsed");

  private final String name;
  private final Table<Numbered> rows;

  private Taken(String name) {
    this.name = name;
    this.rows =
        new Table<Numbered>(name)
            .key("kind", taken -> taken.subject().kind())
            .key("network", taken -> taken.subject().network())
            .key("name", taken -> taken.subject().name())
            .column("digest", Numbered::digest)
            .column("user_id", taken -> taken.line().money().userId())
            .column("opening_fen", taken -> taken.line().money().openingFen())
            .column("credited_fen", taken -> taken.line().money().creditedFen());
  }

  /** A connection that has {@link #IN_REHEARSAL}, empty. */
  static Handle openRehearsal(Jdbi jdbi) {
    Handle sql = jdbi.open();
    sql.execute("DROP TEMPORARY TABLE IF EXISTS rehearsed");
    sql.execute("CREATE TEMPORARY TABLE rehearsed LIKE imported");
    return sql;
  }

  /** The hashes under which the subjects of these lines, all of one kind, were taken. */
  Map<Line.Subject, Long> digests(Handle sql, Line.Kind kind, List<Numbered> lines) {
    ListMultimap<String, String> names = ArrayListMultimap.create();
    lines.forEach(line -> names.put(line.subject().network(), line.subject().name()));
    Map<Line.Subject, Long> digests = new HashMap<>();
    Lookup.eachByNetwork(
        sql,
        "SELECT network, name, digest FROM %s FORCE INDEX (PRIMARY) WHERE kind = '%s' AND network = ? AND name IN (%%s)"
            .formatted(name, kind.name().toLowerCase(Locale.ROOT)),
        names.asMap(),
        row ->
            digests.put(
                new Line.Subject(kind, row.text("network"), row.text("name")),
                row.number("digest")));
    return digests;
  }

  void add(Handle sql, List<Numbered> lines) {
    rows.insert(sql, lines);
  }
}
