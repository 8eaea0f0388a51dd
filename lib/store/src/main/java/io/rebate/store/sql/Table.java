package io.rebate.store.sql;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/** Writes many rows of one table in few statements, in the order given. */
public final class Table<T> {
  /** Short enough that the server's parse tree stays in the processor's cache. */
  private static final int STATEMENT_LENGTH = 48 * 1024;

  private final String name;
  private final List<Column<T>> columns = new ArrayList<>();

  /** Takes one column's value from a row's object. */
  public interface Getter<T> {
    @Nullable Object get(T row);
  }

  private record Column<T>(String name, boolean key, Getter<T> value) {}

  public Table(String name) {
    this.name = name;
  }

  public Table<T> key(String column, Getter<T> value) {
    columns.add(new Column<>(column, true, value));
    return this;
  }

  public Table<T> column(String column, Getter<T> value) {
    columns.add(new Column<>(column, false, value));
    return this;
  }

  /** Fails if a key exists. */
  public void insert(Handle sql, Collection<? extends T> rows) {
    write(sql, rows, "");
  }

  /** Overwrites the row where a key exists. */
  public void upsert(Handle sql, Collection<? extends T> rows) {
    write(sql, rows, onDuplicateKey("%1$s = VALUES(%1$s)"));
  }

  /** Adds to each column where a key exists. */
  public void add(Handle sql, Collection<? extends T> rows) {
    write(sql, rows, onDuplicateKey("%1$s = %1$s + VALUES(%1$s)"));
  }

  private String onDuplicateKey(String assignment) {
    return columns.stream()
        .filter(column -> !column.key())
        .map(column -> assignment.formatted(column.name()))
        .collect(joining(", ", " ON DUPLICATE KEY UPDATE ", ""));
  }

  private void write(Handle sql, Collection<? extends T> rows, String suffix) {
    if (rows.isEmpty()) {
      return;
    }
    // The server spends as long parsing a NULL as any other value.
    List<Column<T>> used =
        columns.stream()
            .filter(column -> rows.stream().anyMatch(row -> column.value().get(row) != null))
            .toList();
    String start =
        used.stream()
            .map(Column::name)
            .collect(joining(", ", "INSERT INTO " + name + " (", ") VALUES "));
    try (Statement statement = sql.getConnection().createStatement()) {
      statement.setEscapeProcessing(false);
      StringBuilder insert = new StringBuilder();
      for (Iterator<? extends T> left = rows.iterator(); left.hasNext(); ) {
        append(insert.append(insert.isEmpty() ? start : ","), used, left.next());
        if (insert.length() > STATEMENT_LENGTH || !left.hasNext()) {
          statement.executeUpdate(insert.append(suffix).toString());
          insert.setLength(0);
        }
      }
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }

  private void append(StringBuilder insert, List<Column<T>> used, T row) {
    char separator = '(';
    for (Column<T> column : used) {
      Values.append(insert.append(separator), column.value().get(row));
      separator = ',';
    }
    insert.append(')');
  }
}
