package io.rebate.jobs;

import static com.google.common.collect.ObjectArrays.concat;
import static io.rebate.jobs.TestInstall.LONG_AGO;
import static io.rebate.jobs.TestInstall.order;
import static io.rebate.jobs.TestInstall.refund;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.core.message.Invalidation;
import io.rebate.core.message.Topics;
import io.rebate.servers.Folders;
import io.rebate.servers.TestServers;
import io.rebate.store.booking.Books;
import io.rebate.store.booking.Controls;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The graphs that ship, on real Kafka, RocksDB and MySQL. */
class JobsTest {
  @RegisterExtension
  static final MiniClusterExtension CLUSTER =
      new MiniClusterExtension(
          new MiniClusterResourceConfiguration.Builder().setNumberSlotsPerTaskManager(4).build());

  private static final ConditionFactory SOON = await().atMost(Duration.ofSeconds(60));

  private final TestInstall install = new TestInstall();
  private final Topics topics = new Topics(UUID.randomUUID().toString());
  private final Map<String, Object> kafka = Map.of("bootstrap.servers", TestServers.kafka());
  private final List<JobClient> jobs = new ArrayList<>();

  @BeforeEach
  void createTopics() throws Exception {
    try (Admin admin = Admin.create(kafka)) {
      admin
          .createTopics(
              Stream.of(topics.orders("native"), topics.invalidations())
                  .map(name -> new NewTopic(name, 1, (short) 1))
                  .toList())
          .all()
          .get();
    }
  }

  @AfterEach
  void stop() {
    jobs.forEach(job -> job.cancel().join());
    install.close();
  }

  @Test
  void booksSettlesAndSetsAsideWhatItCannotRead() throws Exception {
    start("orders");
    start("settlement");
    String paid = order("A", "paid", LONG_AGO);
    send(
        refund("A", "R", "succeeded").getBytes(UTF_8),
        (paid + "\n" + order("B", "shipped", LONG_AGO) + "\n" + paid).getBytes(UTF_8),
        null,
        new byte[100_000]);
    SOON.until(install::balance, "75/0"::equals);

    send(order("A", "confirmed", Instant.now().plusSeconds(1)).getBytes(UTF_8));

    SOON.until(install::balance, "0/75"::equals);
    SOON.untilAsserted(() ->
        assertThat(
                install.select(
                    "SELECT CONCAT_WS(' ', topic_offset, row_index, truncated) FROM dead_letters"))
            .containsExactlyInAnyOrder("1 1 0", "2 0 0", "3 0 1"));
    assertThat(install.select("SELECT title FROM orders")).containsExactly("茶 🍵");
    assertInvalidationsMatchTheOutbox();
  }

  @Test
  void aCommittedOffsetMeansBookedAndAReplayChangesNothing() throws Exception {
    JobClient first = start("orders");
    send(order("A", "confirmed", LONG_AGO).getBytes(UTF_8), "not JSON".getBytes(UTF_8));
    awaitCommitted(2);
    assertThat(install.balance()).isEqualTo("0/100");
    assertThat(install.select("SELECT id FROM dead_letters")).hasSize(1);

    first.cancel().join();
    jobs.clear();
    first.getJobExecutionResult().handle((result, cancelled) -> true).join();
    try (Admin admin = Admin.create(kafka)) {
      admin.deleteConsumerGroups(List.of(topics.ordersGroup())).all().get();
    }
    start("orders");
    awaitCommitted(2);

    assertThat(install.select("SELECT amount_fen FROM ledger")).containsExactly("100");
    assertThat(install.select("SELECT id FROM dead_letters")).hasSize(1);
  }

  @Test
  void whatAPauseHeldBackIsReleasedAfterItWithNoFurtherEvent() throws Exception {
    Books books = new Books(install.database.jdbi());
    books.transact(tx -> Controls.pause(tx, true));
    start("settlement");
    start("orders");
    send(order("A", "confirmed", LONG_AGO).getBytes(UTF_8));
    SOON.until(install::balance, "100/0"::equals);
    assertThat(install.select("SELECT waiting_for FROM orders")).containsExactly("pause");

    books.transact(tx -> Controls.pause(tx, false));

    SOON.until(install::balance, "0/100"::equals);
  }

  @Test
  void aReplayGoesBackToItsTimeAndSkipsNothingThatIsUnbooked() throws Exception {
    Instant now = Instant.now();
    try (var producer =
        new KafkaProducer<>(kafka, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (int hours = 3; hours > 0; hours--) {
        long at = now.minus(Duration.ofHours(hours)).toEpochMilli();
        byte[] row = order("H" + hours, "paid", LONG_AGO).getBytes(UTF_8);
        producer.send(new ProducerRecord<>(topics.orders("native"), 0, at, null, row)).get();
      }
    }

    assertThat(bookedByReplay(2, now)).containsExactly("H1");
    assertThat(bookedByReplay(3, now.minus(Duration.ofMinutes(150)))).containsExactly("H1", "H2");
  }

  private List<String> bookedByReplay(long committed, Instant from) throws Exception {
    try (Admin admin = Admin.create(kafka)) {
      var partition = new TopicPartition(topics.orders("native"), 0);
      admin
          .alterConsumerGroupOffsets(
              topics.ordersGroup(), Map.of(partition, new OffsetAndMetadata(committed)))
          .all()
          .get();
    }
    String booked = "SELECT order_id FROM orders ORDER BY order_id";
    List<String> before = install.select(booked);
    JobClient job = start("orders", "--from", from.toString());
    SOON.until(() -> !install.select(booked).equals(before));
    job.stopWithSavepoint(false, Folders.scratch().toUri().toString(), SavepointFormatType.DEFAULT)
        .get();
    jobs.remove(job);
    return install.select(booked);
  }

  private JobClient start(String... args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setParallelism(2);
    Jobs.define(
        env,
        install.variables(topics),
        concat(args, new String[] {"--checkpoint-interval", "PT0.5S"}, String.class));
    JobClient client = env.executeAsync();
    jobs.add(client);
    return client;
  }

  private void send(byte[]... payloads) throws Exception {
    try (var producer =
        new KafkaProducer<>(kafka, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (byte[] payload : payloads) {
        producer.send(new ProducerRecord<>(topics.orders("native"), payload)).get();
      }
    }
  }

  /** An idle source commits only when its poll of 10 s ends, so an empty page wakes it. */
  private void awaitCommitted(long offset) {
    try (Admin admin = Admin.create(kafka)) {
      SOON.until(() -> {
        send("[]".getBytes(UTF_8));
        return admin
            .listConsumerGroupOffsets(topics.ordersGroup())
            .partitionsToOffsetAndMetadata()
            .get()
            .values()
            .stream()
            .anyMatch(committed -> committed.offset() >= offset);
      });
    }
  }

  private void assertInvalidationsMatchTheOutbox() {
    try (var consumer =
        new KafkaConsumer<>(kafka, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(new TopicPartition(topics.invalidations(), 0)));
      consumer.seekToBeginning(consumer.assignment());
      List<String> sent = new ArrayList<>();
      SOON.untilAsserted(() -> {
        consumer
            .poll(Duration.ofMillis(100))
            .forEach(record -> sent.add("" + Invalidation.decode(record.value()).id()));
        assertThat(sent)
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(install.select("SELECT id FROM outbox"));
      });
    }
  }
}
