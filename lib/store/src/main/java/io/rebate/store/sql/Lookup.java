package io.rebate.store.sql;

import com.google.common.collect.Iterables;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;

/** Reads the rows of many keys in few statements. A query has {@code IN (%s)} for the keys. */
public final class Lookup {
  /** From 1,000 keys MariaDB turns the list into a join, which may lock out of key order. */
  private static final int KEYS_PER_STATEMENT = 999;

  /** Takes each row that was found. */
  public interface Visitor {
    void visit(Row row) throws SQLException;
  }

  private Lookup() {}

  public static void each(Handle sql, String query, Collection<?> keys, Visitor visitor) {
    run(sql, query, List.of(), keys, visitor);
  }

  /** The query's first parameter is the network. */
  public static void eachByNetwork(
      Handle sql, String query, Map<String, Collection<String>> keys, Visitor visitor) {
    keys.forEach((network, ids) -> run(sql, query, List.of(network), ids, visitor));
  }

  private static void run(
      Handle sql, String query, List<?> leading, Collection<?> keys, Visitor visitor) {
    for (List<?> some : Iterables.partition(keys, KEYS_PER_STATEMENT)) {
      String marks = String.join(",", Collections.nCopies(some.size(), "?"));
      try (PreparedStatement statement =
          sql.getConnection().prepareStatement(query.formatted(marks))) {
        int position = 0;
        for (Object value : Iterables.concat(leading, some)) {
          Values.bind(statement, ++position, value);
        }
        try (ResultSet result = statement.executeQuery()) {
          Row row = new Row(result);
          while (result.next()) {
            visitor.visit(row);
          }
        }
      } catch (SQLException e) {
        throw new UnableToExecuteStatementException(e, null);
      }
    }
  }
}
