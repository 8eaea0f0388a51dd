package io.rebate.store.sql;

import static java.util.stream.Collectors.joining;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * Writes many rows of one table in one statement, in the order given. It binds straight to JDBC,
 * since a booking binds some 100,000 values.
 */
public final class Table<T> {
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
    String names = columns.stream().map(Column::name).collect(joining(", "));
    String marks = String.join(",", Collections.nCopies(columns.size(), "?"));
    String insert = "INSERT INTO " + name + " (" + names + ") VALUES (" + marks + ")" + suffix;
    try (PreparedStatement statement = sql.getConnection().prepareStatement(insert)) {
      for (T row : rows) {
        for (int i = 0; i < columns.size(); i++) {
          Values.bind(statement, i + 1, columns.get(i).value().get(row));
        }
        statement.addBatch();
      }
      statement.executeBatch();
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }
}
