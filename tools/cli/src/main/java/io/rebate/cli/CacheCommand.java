package io.rebate.cli;

import io.rebate.cache.CacheReport;
import io.rebate.cache.Keys;
import io.rebate.cache.redis.Redis;
import io.rebate.cache.redis.RedisOptions;
import io.rebate.service.settings.Settings;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "cache",
    description = "Look into Redis.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = CacheCommand.Report.class)
final class CacheCommand {
  private CacheCommand() {}

  @Command(
      name = "report",
      description = "List big keys, hot keys, encodings and memory by prefix.")
  static final class Report extends Subcommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** Between two steps of the scan, so that readers come first. */
    private static final Duration REST = Duration.ofMillis(2);

    private static final int QUEUE = 100 * CacheReport.KEYS_PER_STEP;

    @Mixin Target target = new Target();

    @Override
    public Integer call() throws InterruptedException {
      Settings.Redis settings = target.settings().redis();
      var options = new RedisOptions(settings.url(), settings.caFile(), TIMEOUT);
      try (Redis redis = Redis.connect(options, QUEUE)) {
        out().printf("%s", CacheReport.scan(redis, new Keys(settings.prefix()), REST).text());
      }
      return 0;
    }
  }
}
