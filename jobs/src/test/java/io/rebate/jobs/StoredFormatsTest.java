package io.rebate.jobs;

import static io.rebate.jobs.TestInstall.LONG_AGO;
import static io.rebate.jobs.TestInstall.order;
import static io.rebate.jobs.TestInstall.refund;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.core.Json;
import io.rebate.core.message.Epoch;
import io.rebate.core.message.FeedRecord;
import io.rebate.core.message.Invalidation;
import io.rebate.core.message.Mark;
import io.rebate.core.message.Topics;
import io.rebate.core.payout.Payee;
import io.rebate.core.payout.Withdrawal;
import io.rebate.servers.Folders;
import io.rebate.servers.Home;
import io.rebate.servers.TestServers;
import io.rebate.store.audit.Audit;
import io.rebate.store.booking.Books;
import io.rebate.store.payout.WithdrawalTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each version has stored must open in every later one. See docs/development.md. */
class StoredFormatsTest {
  @RegisterExtension
  static final MiniClusterExtension CLUSTER =
      new MiniClusterExtension(
          new MiniClusterResourceConfiguration.Builder().setNumberSlotsPerTaskManager(2).build());

  private static final Path STORED = Home.folder().resolve("jobs/src/test/stored");
  private static final ConditionFactory SOON = await().atMost(Duration.ofSeconds(60));
  private static final Map<String, Object> KAFKA = Map.of("bootstrap.servers", TestServers.kafka());
  private static final Mark MARK = new Mark(1_731_283_200_000L, new Epoch("e1", Set.of("run:1")));
  private static final Withdrawal.Request WITHDRAWAL =
      new Withdrawal.Request(1, "w-1", 30, new Payee("alipay", "account-1", "收款人"));

  static List<String> versions() {
    return List.of(STORED.toFile().list());
  }

  @ParameterizedTest
  @MethodSource("versions")
  void theOrdersJobGoesOnFromTheSavepointOverTheMigratedBooks(String version) throws Exception {
    Path stored = STORED.resolve(version);
    String url = TestServers.mysqlUrl();
    SqlDump.load(Files.readString(stored.resolve("mysql.sql")), url);
    try (var install = new TestInstall(url)) {
      assertThat(install.balance()).isEqualTo("100/45");
      assertThat(
              install
                  .database
                  .jdbi()
                  .withHandle(sql -> WithdrawalTable.find(sql, 1, "w-1"))
                  .map(Withdrawal::request))
          .contains(WITHDRAWAL);
      assertThat(Audit.run(install.database.jdbi(), finding -> {}).mismatches()).isZero();
      // Only the savepoint now knows that these two were read.
      install.database.jdbi().useHandle(sql -> sql.execute("DELETE FROM dead_letters"));
      install
          .database
          .jdbi()
          .useHandle(sql -> sql.execute("DELETE FROM orders WHERE order_id = 'unowned'"));
      List<String> payloads = Files.readAllLines(stored.resolve("orders.native.txt"));
      Topics topics = createTopics(version);
      send(topics, payloads);

      JobClient job = start(install, topics, 2, stored.resolve("savepoint"));
      send(topics, payloads);
      send(
          topics,
          List.of(
              order("paid", "confirmed", LONG_AGO.plusSeconds(1)),
              order("stub", "paid", LONG_AGO)));
      SOON.until(install::balance, "75/145"::equals);
      var _ = stop(job);

      assertThat(install.select("SELECT order_id FROM orders"))
          .containsExactlyInAnyOrder("paid", "settled", "stub");
      assertThat(install.select("SELECT topic_offset FROM dead_letters"))
          .containsExactly("" + payloads.size());
    }
  }

  @ParameterizedTest
  @MethodSource("versions")
  void theCacheFeedsAreStillUnderstood(String version) throws IOException {
    Path stored = STORED.resolve(version);
    List<Invalidation> changes =
        Files.readAllLines(stored.resolve("invalidations.txt")).stream()
            .map(line -> Invalidation.decode(line.getBytes(UTF_8)))
            .toList();
    assertThat(changes)
        .flatMap(Invalidation::orders)
        .map(Invalidation.OrderChange::orderId)
        .contains("paid", "settled");
    assertThat(changes)
        .flatMap(Invalidation::accounts)
        .allMatch(account -> account.userId() == 1)
        .anyMatch(account -> account.quarters().equals(List.of(20244)) && !account.withdrawals())
        .anyMatch(account -> account.quarters().isEmpty() && account.withdrawals());

    String[] mark = Files.readString(stored.resolve("evictions.txt")).strip().split(" ", 2);
    assertThat(FeedRecord.ofKey(mark[0].getBytes(UTF_8))).isEqualTo(FeedRecord.MARK);
    assertThat(Json.read(mark[1].getBytes(UTF_8), Mark.class)).isEqualTo(MARK);
  }

  @Test
  @EnabledIfSystemProperty(named = "store", matches = "[\\w.-]+")
  void store() throws Exception {
    String version = System.getProperty("store");
    List<String> payloads =
        List.of(
            "not JSON",
            order("unowned", "paid", LONG_AGO).replace("\"userId\": \"1\"", "\"tag\": \"t\""),
            refund("stub", "R1", "succeeded"),
            refund("settled", "R2", "succeeded"),
            order("settled", "confirmed", LONG_AGO),
            order("paid", "paid", LONG_AGO));
    try (var install = new TestInstall()) {
      Topics topics = createTopics(version);
      send(topics, payloads);
      JobClient job = start(install, topics, 1, null);
      SOON.until(install::balance, "100/75"::equals);
      Path savepoint = stop(job);
      new Books(install.database.jdbi())
          .transact(tx -> {
            long next = tx.lockAccount(1).nextVersion();
            WithdrawalTable.add(tx, List.of(Withdrawal.requested(WITHDRAWAL, tx.now(), next)));
            return true;
          });

      Path stored = STORED.resolve(version);
      Folders.remove(stored);
      Folders.copy(savepoint, Files.createDirectories(stored).resolve("savepoint"));
      Files.writeString(stored.resolve("mysql.sql"), SqlDump.of(install));
      Files.write(stored.resolve("orders.native.txt"), payloads);
      Files.write(
          stored.resolve("invalidations.txt"),
          install.select("SELECT CONVERT(invalidation USING utf8mb4) FROM outbox"));
      Files.write(
          stored.resolve("evictions.txt"),
          List.of(
              new String(FeedRecord.MARK.key(), UTF_8)
                  + " "
                  + new String(Json.bytes(MARK), UTF_8)));
    }
  }

  private static Topics createTopics(String version) throws Exception {
    var topics = new Topics("stored-" + version);
    try (Admin admin = Admin.create(KAFKA)) {
      Stream<String> names = Stream.of(topics.orders("native"), topics.invalidations());
      admin.createTopics(names.map(name -> new NewTopic(name, 1, (short) 1)).toList()).all().get();
    }
    return topics;
  }

  private static void send(Topics topics, List<String> payloads) throws Exception {
    try (var producer =
        new KafkaProducer<>(KAFKA, new StringSerializer(), new StringSerializer())) {
      for (String payload : payloads) {
        producer.send(new ProducerRecord<>(topics.orders("native"), payload)).get();
      }
    }
  }

  private static JobClient start(TestInstall install, Topics topics, int subtasks, Path savepoint)
      throws Exception {
    var configuration = new Configuration();
    if (savepoint != null) {
      configuration.set(StateRecoveryOptions.SAVEPOINT_PATH, "file://" + savepoint);
    }
    var env = StreamExecutionEnvironment.getExecutionEnvironment(configuration);
    env.setParallelism(subtasks);
    // The stored state must not expire, however old it grows.
    Jobs.define(
        env,
        install.variables(topics),
        "orders",
        "--dedupe-for",
        "P36500D",
        "--checkpoint-interval",
        "PT0.5S");
    return env.executeAsync();
  }

  /** All that the job has read is booked by the time it stops. */
  private static Path stop(JobClient job) throws Exception {
    String folder = "file://" + Folders.scratch();
    String savepoint = job.stopWithSavepoint(false, folder, SavepointFormatType.DEFAULT).get();
    return Path.of(savepoint.substring("file:".length()));
  }
}
