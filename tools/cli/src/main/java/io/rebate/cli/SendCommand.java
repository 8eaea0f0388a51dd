package io.rebate.cli;

import io.rebate.cli.send.Callbacks;
import io.rebate.cli.send.Sender;
import io.rebate.core.format.Network;
import io.rebate.core.format.Networks;
import io.rebate.service.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
    name = "send",
    description = "Send saved events through the gateway. Exit 1 if a row is refused.",
    footer = "%nSending a row again changes nothing, so after a failure just repeat the command.")
final class SendCommand extends Subcommand implements Callable<Integer> {
  @Mixin Target target = new Target();

  @Parameters(
      index = "0",
      paramLabel = "NETWORK",
      description = "Such as taobao, pdd, jd or native.")
  String networkName = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "FILE",
      description = "Rows, arrays, JSON Lines or the network's pages, in UTF-8; - for stdin.")
  List<String> files = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Settings settings = target.settings();
    Network network = network(settings.networks());
    var inputs = new InputFiles(commandLine(), files);
    var sender = new Sender(network, new Callbacks(settings), out(), err());
    inputs.each(sender::send);
    Sender.Tally tally = sender.finish();
    out().println(tally);
    return tally.refused() == 0 ? 0 : 1;
  }

  private Network network(Networks networks) {
    String known = String.join(", ", networks.names());
    return networks
        .find(networkName)
        .orElseThrow(() ->
            new ParameterException(
                commandLine(), "there is no network " + networkName + ", only " + known));
  }
}
