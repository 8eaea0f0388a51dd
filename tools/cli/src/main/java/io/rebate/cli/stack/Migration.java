package io.rebate.cli.stack;

import io.rebate.core.rulebook.Rulebook;
import io.rebate.servers.Home;
import io.rebate.service.Kafka;
import io.rebate.service.settings.Settings;
import io.rebate.store.Database;
import io.rebate.store.Migrations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;

/** Creates or upgrades what Rebate keeps on its servers. Both steps are safe to repeat. */
public final class Migration {
  /** Altering a large table takes long. */
  private static final Duration STATEMENT_LIMIT = Duration.ofHours(6);

  private Migration() {}

  /** Returns the number of migrations applied. */
  public static int tables(Settings settings) {
    try (Database database = Databases.open(settings, STATEMENT_LIMIT)) {
      Rulebook starter = Rulebook.read(Files.readAllBytes(Home.conf("rulebook.json")));
      return Migrations.apply(database, starter);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void topics(Settings settings) {
    new Kafka(settings.kafka()).createTopics(settings.networks().names());
  }
}
