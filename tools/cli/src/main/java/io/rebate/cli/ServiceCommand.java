package io.rebate.cli;

import com.google.common.util.concurrent.Runnables;
import io.rebate.gateway.Gateway;
import io.rebate.query.QueryApi;
import io.rebate.service.settings.Settings;
import io.rebate.writer.CacheWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** One service, as production runs it. It drains on Ctrl-C or SIGTERM. */
abstract class ServiceCommand implements Runnable {
  @Mixin Target target = new Target();

  private volatile Runnable drain = Runnables.doNothing();

  /** Starts the service, and returns what stops it. */
  abstract Runnable start(Settings settings);

  @Override
  public final void run() {
    Foreground.run(() -> drain = start(target.settings()), () -> drain.run());
  }

  @Command(name = "gateway", description = "Run the gateway: callbacks and every other write.")
  static final class RunGateway extends ServiceCommand {
    @Override
    Runnable start(Settings settings) {
      return Gateway.start(settings)::close;
    }
  }

  @Command(name = "query-api", description = "Run query-api: balances, orders and ledgers.")
  static final class RunQueryApi extends ServiceCommand {
    @Override
    Runnable start(Settings settings) {
      return QueryApi.start(settings)::close;
    }
  }

  @Command(name = "cache-writer", description = "Run the cache-writer, which evicts what changed.")
  static final class RunCacheWriter extends ServiceCommand {
    @Override
    Runnable start(Settings settings) {
      return CacheWriter.start(settings)::close;
    }
  }
}
