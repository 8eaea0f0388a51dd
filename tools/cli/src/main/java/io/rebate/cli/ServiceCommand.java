package io.rebate.cli;

import com.google.common.util.concurrent.Runnables;
import io.rebate.gateway.Gateway;
import io.rebate.service.settings.Settings;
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
}
