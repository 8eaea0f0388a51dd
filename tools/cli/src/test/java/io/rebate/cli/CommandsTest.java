package io.rebate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.servers.RedisServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands as a user types them, against a stack without Flink. */
class CommandsTest {
  private record Result(int exit, String out, String err) {}

  private static LocalStack stack;
  private static OneOrderPdd pdd;

  @TempDir Path files;

  @BeforeAll
  static void start() throws IOException {
    pdd = new OneOrderPdd();
    stack =
        LocalStack.start(
            Plan.scratch()
                .without(Part.FLINK, Part.QUERY_API, Part.CACHE_WRITER)
                .withVariables(pdd.variables()));
  }

  @AfterAll
  static void stop() {
    Stream.of(Part.values()).forEach(stack::kill);
    stack.close();
    pdd.close();
  }

  @Test
  void sendListsEveryBadLineAndStopsNoOtherAcrossBatches() throws IOException {
    long seed = 11;
    var random = new Random(seed);
    Path file = files.resolve("orders.jsonl");
    var lines = new ArrayList<String>();
    var badPlaces = new ArrayList<String>();
    List<String> faults =
        List.of(order(0).replace("12900", "1.5"), "{\"orderId\": \"cut", "42", "not JSON", "{}");
    for (int line = 1; line <= 4500; line++) {
      boolean bad = random.nextInt(40) == 0;
      lines.add(bad ? faults.get(random.nextInt(faults.size())) : order(line));
      if (bad) {
        badPlaces.add(file + ":" + line);
      }
    }
    Files.writeString(file, "\uFEFF" + String.join("\r\n", lines));

    Result sent = onStack("send", "native", file.toString());

    List<String> printed = sent.out().lines().toList();
    assertThat(printed.subList(0, printed.size() - 1))
        .as("seed %d", seed)
        .map(line -> line.substring(0, line.indexOf(": ")))
        .isEqualTo(badPlaces);
    assertThat(sent.out())
        .contains("paidFen")
        .endsWith(
            "4,%d accepted, %d refused\n".formatted(500 - badPlaces.size(), badPlaces.size()));
    assertThat(sent.exit()).isEqualTo(1);
  }

  @Test
  void sendTakesSeveralFilesOfAnyShape() throws IOException {
    String indented = "[\n" + order(1).replace(", ", ",\n  ") + ",\n" + order(2) + "\n]\n";
    Path array = Files.writeString(files.resolve("array.json"), indented);
    Path row = Files.writeString(files.resolve("row.json"), order(3));
    Path empty = Files.createFile(files.resolve("empty.json"));

    assertThat(onStack("send", "native", array.toString(), empty.toString(), row.toString()))
        .isEqualTo(new Result(0, "3 accepted, 0 refused\n", empty + " holds no rows\n"));
  }

  @Test
  void importNamesEachBadLineAndTakesTheOthersOnce() throws IOException {
    Path file =
        Files.writeString(
            files.resolve("old.jsonl"),
            """
            \uFEFF{"type": "user", "userId": "71", "level": "vip"}\r
            \r
            {"type": "balance", "userId": "71", "availableFen": 1.5}\r
            {"type": "binding", "network": "pdd", "tag": "cut\r
            {"type": "binding", "network": "pdd", "tag": "custom:71", "userId": 71}\r
            """);
    String cutover = "--cutover=2020-01-01T00:00:00+08:00";

    Result tried = onStack("import", cutover, "--dry-run", file.toString());
    Result done = onStack("import", cutover, file.toString());

    assertThat(done.out())
        .contains(
            file + ":3: availableFen: must be a whole number",
            file + ":4: not JSON",
            "imported 1 users, 1 bindings, 0 balances")
        .isEqualTo(tried.out().replace("dry run, nothing changed:", "imported"));
    assertThat(List.of(tried.exit(), done.exit())).containsOnly(1);
    assertThat(onStack("import", cutover, file.toString()).out()).contains("2 already imported");
    Path empty = Files.createFile(files.resolve("failed.jsonl"));
    assertThat(onStack("import", cutover, empty.toString()).out()).contains("holds no lines");
    assertThat(onStack("import", "--cutover=2020-01-01", file.toString()).exit()).isEqualTo(2);
  }

  @Test
  void wrongUsageExitsWithTwoAndSaysWhatIsWrong() {
    Map.of(
            "no network tmall", onStack("send", "tmall", "-"),
            "lost.json is not a file", onStack("send", "native", "lost.json"),
            "--port-base must be", rebate("up", "--port-base", "65530"),
            "Missing required subcommand", rebate("jobs"))
        .forEach((message, result) -> {
          assertThat(result.err()).contains(message);
          assertThat(result.exit()).as(message).isEqualTo(2);
        });
  }

  @Test
  void auditFailsOnlyWhileTheBooksAreOff() throws SQLException {
    try (var mysql = DriverManager.getConnection(stack.settings().mysql().url());
        var sql = mysql.createStatement()) {
      sql.execute("INSERT INTO accounts VALUES (7, 0, 500, 0, 0, 1)");
      Result off = onStack("audit");
      sql.execute("DELETE FROM accounts");

      assertThat(off.exit()).isEqualTo(1);
      assertThat(off.out()).contains("mismatch: user 7");
      assertThat(onStack("audit").exit()).isZero();
    }
  }

  @Test
  void theGatewayAndPullBothGetTheCredentialsThatTheStackWasGiven() {
    await().atMost(Duration.ofSeconds(30)).until(() -> pdd.wasPolled);
    String from = pdd.updatedAt.minusSeconds(60).toString();
    String to = pdd.updatedAt.toString();

    Result pulled = onStack("pull", "pdd", "--from", from, "--to", to);

    assertThat(pulled.out()).isEqualTo("1 accepted, 0 refused\n");
    assertThat(pulled.err()).contains("pdd orders: read up to");
    assertThat(pulled.exit()).isZero();
    assertThat(onStack("pull", "pdd", "--from", to, "--to", from).exit()).isEqualTo(2);
    assertThat(onStack("pull", "pdd", "--from", "today", "--to", to).err()).contains("RFC 3339");
    assertThat(onStack("pull", "native", "--from", from, "--to", to).exit()).isEqualTo(2);
  }

  @Test
  void migrateCanBeRepeated() {
    Result again = onStack("migrate");

    assertThat(again.out()).contains("migrations applied: 0");
    assertThat(again.exit()).isZero();
  }

  @Test
  void cacheReportReadsTheStacksRedis() {
    try (var redis = ((RedisServer) stack.servers(Part.REDIS).get(0)).connect()) {
      redis.set("rlt:user:{7}:balance", "500");
    }

    assertThat(onStack("cache", "report").out()).contains("rlt:user:{7}:balance");
  }

  @Test
  void aPartThatIsAwayIsNamed() {
    Result result = onStack("jobs", "list");

    assertThat(result.err()).startsWith("rebate: no Flink answers at " + stack.url(Part.FLINK));
    assertThat(result.exit()).isEqualTo(1);
  }

  @Test
  void theDemoKeepsOutOfRealBooks() {
    Result result = onStack("up", "--demo");

    assertThat(result.err()).contains("its books may be real");
    assertThat(result.exit()).isEqualTo(1);
  }

  @Test
  void aNamedFolderWinsOverVariablesLeftFromAnotherStack() {
    var target = new Target();
    target.data = stack.folder();

    assertThat(target.variables(Map.of("REBATE_KAFKA", "other:9092", "REBATE_LOG_LEVEL", "debug")))
        .containsEntry("REBATE_KAFKA", stack.settings().kafka().servers())
        .containsEntry("REBATE_LOG_LEVEL", "debug");
  }

  private static String order(int id) {
    return """
    {"orderId": "A%d", "userId": "1", "title": "羊毛衫", "status": "paid", "paidFen": 12900, \
    "createdAt": "2024-11-11T00:00:07+08:00", "modifiedAt": "2024-11-11T00:00:07+08:00"}\
    """
        .formatted(id);
  }

  private static Result onStack(String... words) {
    return rebate(
        Stream.concat(Stream.of(words), Stream.of("--data", stack.folder().toString()))
            .toArray(String[]::new));
  }

  private static Result rebate(String... words) {
    var out = new StringWriter();
    var err = new StringWriter();
    int exit =
        Main.commandLine().setOut(new PrintWriter(out)).setErr(new PrintWriter(err)).execute(words);
    return new Result(exit, out.toString(), err.toString());
  }
}
