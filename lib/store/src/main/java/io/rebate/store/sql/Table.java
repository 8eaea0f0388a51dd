package io.rebate.store.sql;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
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

  /** The keys, and the columns in which some row has changed. The server pays for each value. */
  public <C> Table<T> changedColumns(
      Collection<C> changes, Function<C, T> before, Function<C, T> after) {
    Table<T> narrow = new Table<>(name);
    for (Column<T> column : columns) {
      Getter<T> value = column.value();
      Predicate<C> differs =
          change ->
              !Objects.deepEquals(value.get(before.apply(change)), value.get(after.apply(change)));
      if (column.key() || changes.stream().anyMatch(differs)) {
        narrow.columns.add(column);
      }
    }
    return narrow;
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
    String start =
        columns.stream()
            .map(Column::name)
            .collect(joining(", ", "INSERT INTO " + name + " (", ") VALUES "));
    try (Statement statement = sql.getConnection().createStatement()) {
      statement.setEscapeProcessing(false);
      StringBuilder insert = new StringBuilder();
      for (Iterator<? extends T> left = rows.iterator(); left.hasNext(); ) {
        append(insert.append(insert.isEmpty() ? start : ","), left.next());
        if (insert.length() > STATEMENT_LENGTH || !left.hasNext()) {
          statement.executeUpdate(insert.append(suffix).toString());
          insert.setLength(0);
        }
      }
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }

  private void append(StringBuilder insert, T row) {
    char separator = '(';
    for (Column<T> column : columns) {
      Values.append(insert.append(separator), column.value().get(row));
      separator = ',';
    }
    insert.append(')');
  }
}
