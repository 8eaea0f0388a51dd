package io.rebate.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** The current row of a result, read as {@link Values} stored it. */
public final class Row {
  private final ResultSet result;

  /** Makes something of a row. */
  public interface Reader<T> {
    T read(Row row) throws SQLException;
  }

  Row(ResultSet result) {
    this.result = result;
  }

  public static <T> RowMapper<T> as(Reader<T> reader) {
    return (result, context) -> reader.read(new Row(result));
  }

  public byte[] bytes(String column) throws SQLException {
    return result.getBytes(column);
  }

  public String text(String column) throws SQLException {
    return requireNonNull(textOrNull(column), column);
  }

  public @Nullable String textOrNull(String column) throws SQLException {
    byte[] bytes = result.getBytes(column);
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  public long number(String column) throws SQLException {
    return result.getLong(column);
  }

  public @Nullable Long numberOrNull(String column) throws SQLException {
    long number = result.getLong(column);
    return result.wasNull() ? null : number;
  }

  public int integer(String column) throws SQLException {
    return result.getInt(column);
  }

  public @Nullable Integer integerOrNull(String column) throws SQLException {
    int number = result.getInt(column);
    return result.wasNull() ? null : number;
  }

  public boolean flag(String column) throws SQLException {
    return result.getBoolean(column);
  }

  public Instant time(String column) throws SQLException {
    return Instant.ofEpochMilli(result.getLong(column));
  }

  public @Nullable Instant timeOrNull(String column) throws SQLException {
    Long millis = numberOrNull(column);
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }

  public <E extends Enum<E>> E constant(String column, Class<E> type) throws SQLException {
    return requireNonNull(constantOrNull(column, type), column);
  }

  public <E extends Enum<E>> @Nullable E constantOrNull(String column, Class<E> type)
      throws SQLException {
    String name = textOrNull(column);
    return name == null ? null : Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
  }
}
