package io.rebate.cli;

import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Crowd;
import io.rebate.cli.sale.Demo;
import io.rebate.cli.stack.DataFolder;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.servers.Secrets;
import io.rebate.servers.ServerException;
import io.rebate.servers.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Keeps simulated orders out of real books, and plays the sale once in a folder. */
record DemoFolder(Path folder) {
  private static final String BALANCE = Api.path("users", Demo.USER_ID, "balance");
  private static final Duration BOOKING_LIMIT = Duration.ofMinutes(1);

  void requireNoRealBooks() {
    if (DataFolder.hasStack(folder) && !Files.exists(mark())) {
      throw new ServerException(
          folder + " has run without --demo, so its books may be real; choose another --data");
    }
  }

  void setDemo(boolean demo) throws IOException {
    if (!demo) {
      Files.deleteIfExists(mark());
    } else if (!Files.exists(mark())) {
      Files.createFile(mark());
    }
  }

  /** Plays the sale unless that is done, and returns a command that reads a user's balance. */
  String play(LocalStack stack, Consumer<String> progress) {
    var keys = stack.settings().secrets();
    String adminKey = keys.adminKey().orElseThrow();
    var query = new Api(URI.create(stack.url(Part.QUERY_API)), adminKey);
    var crowd = new Crowd(new Api(URI.create(stack.url(Part.GATEWAY)), adminKey), query);
    try {
      if (Files.size(mark()) == 0) {
        progress.accept("playing a sale");
        String sent = Demo.play(URI.create(stack.url(Part.GATEWAY)), adminKey);
        Files.writeString(mark(), sent);
        crowd.playPast(Instant.now());
        Wait.until(
            "the sale is booked",
            BOOKING_LIMIT,
            () -> hasMoney(query.get(BALANCE)) && crowd.canWithdraw());
        crowd.withdraw();
      }
      crowd.startShopping();
      progress.accept("the sale: " + Files.readString(mark()));
      // From a file, so that the key is on no screen and no command line.
      Path header = stack.folder().resolve("app-key.header");
      Secrets.write(header, "Authorization: Bearer " + keys.appKey().orElseThrow() + "\n");
      return "curl -H " + shellWord("@" + header) + " " + stack.url(Part.QUERY_API) + BALANCE;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean hasMoney(JsonNode balance) {
    return balance.path("pendingFen").asLong() > 0 && balance.path("availableFen").asLong() > 0;
  }

  private static String shellWord(String text) {
    return text.matches("[\\w@./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** Empty until the sale is played, and then it says what was sent. */
  private Path mark() {
    return folder.resolve("demo");
  }
}
