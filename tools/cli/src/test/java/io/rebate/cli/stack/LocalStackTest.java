package io.rebate.cli.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rebate.servers.Folders;
import io.rebate.servers.Ports;
import io.rebate.servers.Server;
import io.rebate.servers.Size;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The servers and Flink. The jobs and the services are tried in the whole-system tests. */
class LocalStackTest {
  private static final Plan PLAN =
      Plan.of(Folders.scratch().resolve("my data"), Ports.free(Plan.PORTS))
          .withSize(Size.SMALL)
          .without(Part.GATEWAY, Part.QUERY_API, Part.CACHE_WRITER)
          .withJobs();

  private static final List<String> progress = new CopyOnWriteArrayList<>();
  private static LocalStack stack;

  @BeforeAll
  static void start() {
    stack = new LocalStack(PLAN, progress::add);
    stack.startAll();
  }

  @AfterAll
  static void closingLeavesNoProcessAndKeepsTheSecrets() {
    stack.close();

    assertThat(List.of(Part.values())).flatMap(stack::servers).noneMatch(Server::isRunning);
    assertThat(PLAN.folder().resolve("pids")).isEmptyDirectory();
    try (var next = new LocalStack(PLAN, progress::add)) {
      assertThat(next.env()).isEqualTo(stack.env());
    }
  }

  @Test
  void aSecondStackInTheFolderIsRefused() {
    assertThatThrownBy(() -> LocalStack.start(PLAN)).hasMessageContaining("another `rebate up`");
  }

  @Test
  void aSecondStackOnThePortsIsRefused() {
    assertThatThrownBy(() -> LocalStack.start(Plan.of(Folders.scratch(), PLAN.portBase())))
        .hasMessage("port %d, which mysql needs, is in use", PLAN.port(Part.MYSQL));
  }

  @Test
  void aFolderWithOtherPeoplesFilesIsLeftAlone() throws IOException {
    Path folder = Folders.scratch();
    Files.writeString(folder.resolve("env"), "mine");

    assertThatThrownBy(() -> LocalStack.start(Plan.of(folder, PLAN.portBase())))
        .hasMessageContaining("not Rebate's");
    assertThat(folder.resolve("env")).hasContent("mine");
  }

  @Test
  void theEnvFileIsPrivateAndAShellReadsItAsWritten() throws IOException {
    Path env = PLAN.folder().resolve("env");
    var shell = new ProcessBuilder("sh", "-c", "set -a; . \"$0\"; env", env.toString()).start();

    assertThat(shell.inputReader(UTF_8).lines()).containsAll(Files.readAllLines(env));
    assertThat(DataFolder.env(PLAN.folder())).isEqualTo(stack.env()).hasSize(10);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(env)))
        .isEqualTo("rw-------");
  }

  @Test
  void queryApisAccountCanOnlyRead() throws SQLException {
    String url = stack.settings().query().mysqlUrl().orElseThrow();
    try (var connection = DriverManager.getConnection(url);
        var sql = connection.createStatement()) {
      assertThat(sql.executeQuery("SELECT * FROM flyway_schema_history").next()).isTrue();
      assertThatThrownBy(() -> sql.execute("DELETE FROM flyway_schema_history"))
          .hasMessageContaining("denied");
    }
  }

  @Test
  void flinkHasItsSubmitPageAndItsMetrics() throws IOException {
    assertThat(get(stack.url(Part.FLINK) + "/")).contains("<flink-root>");
    assertThat(get(stack.url(Part.FLINK) + "/config")).contains("\"web-submit\":true");
    assertThat(get("http://127.0.0.1:" + (PLAN.port(Part.FLINK) + 1) + "/metrics"))
        .contains("flink_jobmanager_taskSlotsTotal");
  }

  @Test
  void aPartThatDiesComesBackWithItsNewPidOnFile() {
    Server redis = stack.servers(Part.REDIS).get(0);
    long first = redis.pid();

    ProcessHandle.of(first).orElseThrow().destroyForcibly();

    await().until(() -> progress.contains("redis is back"));
    assertThat(redis.pid()).isNotEqualTo(first);
    assertThat(PLAN.folder().resolve("pids/redis")).hasContent(String.valueOf(redis.pid()));
  }

  private static String get(String url) throws IOException {
    try (InputStream body = URI.create(url).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
