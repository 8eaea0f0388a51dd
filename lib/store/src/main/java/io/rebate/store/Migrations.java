package io.rebate.store;

import io.rebate.core.rulebook.Rulebook;
import io.rebate.store.booking.Rulebooks;
import org.flywaydb.core.Flyway;

/** Creates or upgrades the tables. */
public final class Migrations {
  private Migrations() {}

  /**
   * Safe to run again, and from several machines at once. Needs a pool of two connections.
   *
   * @param starter the rulebook in force until one is published; stored only the first time
   * @return the number of migrations applied
   */
  public static int apply(Database database, Rulebook starter) {
    int applied =
        Flyway.configure(Migrations.class.getClassLoader())
            .dataSource(database.dataSource())
            .locations("classpath:io/rebate/store/migrations")
            .load()
            .migrate()
            .migrationsExecuted;
    database.jdbi().useHandle(sql -> Rulebooks.storeStarter(sql, starter));
    return applied;
  }
}
