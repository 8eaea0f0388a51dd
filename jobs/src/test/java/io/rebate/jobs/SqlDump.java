package io.rebate.jobs;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A small schema as SQL that both MySQL and MariaDB read, with no client program needed. */
final class SqlDump {
  private SqlDump() {}

  static String of(TestInstall install) throws SQLException {
    var dump = new StringBuilder();
    try (Connection mysql = DriverManager.getConnection(install.url + "&tinyInt1isBit=false");
        Statement sql = mysql.createStatement()) {
      for (String table : install.select("SHOW TABLES")) {
        try (ResultSet shown = sql.executeQuery("SHOW CREATE TABLE " + table)) {
          shown.next();
          dump.append(shown.getString(2).replaceAll(" COLLATE[= ]utf8mb4_\\w+", "")).append(";\n");
        }
        try (ResultSet rows = sql.executeQuery("SELECT * FROM " + table)) {
          while (rows.next()) {
            dump.append("INSERT INTO %s VALUES (%s);\n".formatted(table, values(rows)));
          }
        }
      }
    }
    return dump.toString();
  }

  static void load(String dump, String url) throws SQLException {
    try (Connection mysql = DriverManager.getConnection(url + "&allowMultiQueries=true");
        Statement sql = mysql.createStatement()) {
      sql.execute(dump);
    }
  }

  private static String values(ResultSet row) throws SQLException {
    List<String> values = new ArrayList<>();
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      int type = row.getMetaData().getColumnType(i);
      if (row.getObject(i) == null) {
        values.add("NULL");
      } else if (type == Types.VARBINARY || type == Types.LONGVARBINARY) {
        values.add("x'" + HexFormat.of().formatHex(row.getBytes(i)) + "'");
      } else {
        values.add("'" + row.getString(i).replace("\\", "\\\\").replace("'", "''") + "'");
      }
    }
    return String.join(", ", values);
  }
}
