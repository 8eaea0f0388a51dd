package io.rebate.e2e;

import static io.rebate.e2e.Observer.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import io.rebate.cli.Main;
import io.rebate.cli.flink.Job;
import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Player;
import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Step;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.e2e.model.Balance;
import io.rebate.service.Kafka;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Sales and garbage through every real part. The tests share one stack, and no user or order. */
class WholeSystemTest {
  private static final int ORDERS = 300;
  private static final List<Sale> finished = new ArrayList<>();

  @AutoClose private static LocalStack stack;
  private static Api gateway;
  private static Player player;
  private static Observer observer;
  private static Kafka kafka;
  @AutoClose private static Producer<byte[], byte[]> producer;

  @BeforeAll
  static void startStack() {
    stack = LocalStack.start(Plan.scratch().withVariables(longLifetimes()));
    gateway = api(Part.GATEWAY);
    player = new Player(gateway);
    observer = new Observer(gateway, api(Part.QUERY_API));
    kafka = new Kafka(stack.settings().kafka());
    producer = kafka.producer("whole-system-test");
  }

  /** No wait in these tests can be ended by an expiry, only by an invalidation. */
  private static Map<String, String> longLifetimes() {
    return Stream.of("ACCOUNT", "ORDER", "NOT_FOUND")
        .flatMap(view -> Stream.of(view + "_LOCAL", view + "_REDIS"))
        .collect(Collectors.toMap(name -> "REBATE_CACHE_" + name, name -> "PT20M"));
  }

  /** A sale may pass through its right ending before its last repeats are booked. */
  @AfterAll
  static void everySaleStillStandsWhenAllInputIsBooked() {
    checkpointAllInput();
    finished.forEach(observer::awaitModel);
  }

  @AfterEach
  void auditIsClean() {
    StringWriter out = new StringWriter();
    int exit =
        Main.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(out))
            .execute("audit", "--data", stack.folder().toString());
    assertThat(exit).as("%s", out).isZero();
  }

  @Test
  void saleOverHttp() {
    Sale sale = prepared(1);
    for (List<Step> part : thirds(sale.steps(1))) {
      observer.glance(sale);
      part.forEach(player::play);
    }
    finish(sale);
  }

  @Test
  void theGatewaySeesTheJobsAndTheCachesAndTakesASavepoint() {
    String request =
        "/v1/savepoint-requests/" + gateway.post("/v1/savepoint-requests", "").get("id").asString();
    var patiently = await().atMost(Observer.PATIENCE);
    String location =
        patiently.until(() -> gateway.get(request).get("location"), JsonNode::isString).asString();

    patiently.untilAsserted(() -> {
      assertThat(gateway.get("/v1/savepoints").findValuesAsString("location")).contains(location);
      assertThat(gateway.get("/v1/jobs").findValuesAsString("healthy"))
          .containsExactly("true", "true");
      assertThat(gateway.get("/v1/overview").findValues("markAgeSeconds"))
          .anyMatch(JsonNode::isNumber);
    });
  }

  @Test
  void saleStraightToKafka() {
    Sale sale = prepared(2);
    Random keys = new Random(2);
    for (List<Step> part : thirds(sale.steps(2))) {
      observer.glance(sale);
      for (Step step : part) {
        if (step instanceof Step.Delivery delivery) {
          String key = keys.nextBoolean() ? null : "key-" + keys.nextInt();
          write(delivery.source().network(), Instant.now(), key, delivery.body().getBytes(UTF_8));
        } else {
          player.play(step);
        }
      }
    }
    finish(sale);
  }

  @Test
  void saleAcrossARestartFromACheckpoint() {
    Sale sale = prepared(3);
    List<List<Step>> parts = thirds(sale.steps(3));
    parts.get(0).forEach(player::play);
    checkpointAllInput();
    parts.get(1).forEach(player::play);
    stack.kill(Part.FLINK);
    parts.get(2).forEach(player::play);
    observer.glance(sale);
    stack.start(Part.FLINK);

    assertThat(restoredCheckpoint().isObject()).isTrue();
    finish(sale);
  }

  @Test
  void saleAcrossARestartWithNoState() {
    Sale sale = prepared(4);
    List<List<Step>> parts = thirds(sale.steps(4));
    parts.get(0).forEach(player::play);
    checkpointAllInput();
    parts.get(1).forEach(player::play);
    stack.wipeFlinkState();
    // Repeats that the lost state would have dropped. The second third is left to the offsets.
    parts.get(0).forEach(player::play);
    parts.get(2).forEach(player::play);
    observer.glance(sale);
    stack.start(Part.FLINK);

    assertThat(restoredCheckpoint().isObject()).isFalse();
    finish(sale);
  }

  @Test
  void refusedRowsBecomeOneDeadLetterEachAndCanBeReplayed() {
    String wrong = order("wrong", 901).replace("12900", "-1");
    String broken = "{\"orderId\": \"broken\", ";
    JsonNode receipt =
        gateway.post("/v1/callbacks/native", String.join("\n", wrong, order("good", 901), broken));
    assertThat(receipt.get("accepted").asInt()).isEqualTo(1);
    assertThat(receipt.get("rejected").findValuesAsString("row")).containsExactly("1", "3");
    // From a producer whose clock is two days slow, so that a good row seems to be from the future.
    write(
        "native",
        Instant.now().minus(Duration.ofDays(2)),
        null,
        order("early", 901).getBytes(UTF_8));

    eventually(() ->
        assertThat(letters("native"))
            .map(letter -> letter.get("reason").asString().split(" ", -1)[0])
            .containsExactlyInAnyOrder("paidFen", "not", "modifiedAt"));
    eventually(() -> assertThat(rebate("good")).isPositive());
    long rebate = rebate("good");
    eventually(() -> assertThat(observer.balance(901)).isEqualTo(new Balance(rebate, 0)));

    for (JsonNode letter : letters("native")) {
      String corrected = letter.get("payload").asString().equals(wrong) ? order("wrong", 901) : "";
      gateway.post(Api.path("dead-letters", letter.get("id").asString(), "replay"), corrected);
    }
    eventually(() -> assertThat(observer.balance(901)).isEqualTo(new Balance(3 * rebate, 0)));
    checkpointAllInput();
    assertThat(letters("native"))
        .map(letter -> letter.get("payload").asString())
        .containsExactly(broken.strip());
  }

  @Test
  void garbageOnATopicBecomesDeadLettersAndRestartsNothing() {
    byte[] noise = new byte[200_000];
    new Random(5).nextBytes(noise);
    List<byte[]> garbage =
        Lists.newArrayList(
            null, new byte[0], noise, new byte[] {'{', '"', (byte) 0xC3, '"', ':', '1', '}'});
    Stream.of(
            "null",
            "[".repeat(100_000),
            "{\"error_response\": {\"code\": \"\\ud800\"}}",
            "{\"id\": \"\\u0000\"}",
            "{\"id\": 1, \"validCode\": 1e999999999}")
        .forEach(text -> garbage.add(text.getBytes(UTF_8)));
    int restores = checkpoints().at("/counts/restored").asInt();

    garbage.forEach(value -> write("jd", Instant.now(), null, value));
    write("native", Instant.now(), null, order("after-garbage 🧶", 902).getBytes(UTF_8));

    eventually(() -> assertThat(rebate("after-garbage 🧶")).isPositive());
    checkpointAllInput();
    assertThat(letters("jd")).hasSize(garbage.size());
    assertThat(checkpoints().at("/counts/restored").asInt()).isEqualTo(restores);
  }

  @Test
  void withdrawalsAndClaimsGoAsTheModelSays() {
    Sale sale = prepared(6);
    sale.steps(6).forEach(player::play);
    observer.awaitModel(sale);

    assertThat(new Cashier(6, sale, observer, client(Part.GATEWAY)).run())
        .contains(
            "in_debt",
            "insufficient_funds",
            "daily_limit_exceeded",
            "order_taken",
            "too_many_claims");
  }

  @Test
  void cachesAreRightTwoSecondsAfterAGatewayIsKilledBetweenCommitAndKafka() throws Exception {
    Client query = client(Part.QUERY_API);
    try (var doomed = new CutOffGateway(stack)) {
      doomed.awaitListening();
      String settled =
          order("kill", 903).replace("\"paid\"", "\"confirmed\"").replace("645", "64500");
      gateway.post(
          "/v1/callbacks/native", settled.replaceAll("\\d{4}-\\d\\d-\\d\\dT", "2020-01-01T"));
      eventually(() -> assertThat(observer.balance(903).availableFen()).isPositive());
      for (String view : List.of("balance", "ledger", "withdrawals")) {
        eventually(() ->
            assertThat(query.get("/v1/users/903/" + view).headers().firstValue("X-Cache"))
                .contains("local"));
      }
      assertThat(doomed.client.withdraw(903, "k", 123).statusCode()).isEqualTo(201);
    }
    Thread.sleep(2000);

    assertThat(query.get("/v1/users/903/balance").body()).contains("\"frozenFen\":123,");
    assertThat(query.get("/v1/users/903/ledger").body()).contains("\"amountFen\":123,");
    assertThat(query.get("/v1/users/903/withdrawals").body()).contains("\"amountFen\":123,");
  }

  private static Client client(Part part) {
    return new Client(stack.url(part), stack.env().get("REBATE_ADMIN_KEY"));
  }

  private static Sale prepared(int seed) {
    Sale sale = Sale.generate(seed, ORDERS, Instant.now());
    player.prepare(sale.setup());
    return sale;
  }

  private static void finish(Sale sale) {
    observer.awaitModel(sale);
    finished.add(sale);
  }

  private static List<List<Step>> thirds(List<Step> steps) {
    return Lists.partition(steps, steps.size() / 3 + 1);
  }

  private static String order(String id, long user) {
    Instant now = Instant.now();
    return """
    {"orderId": "%s", "userId": "%d", "status": "paid", "paidFen": 12900, "commissionFen": 645, \
    "createdAt": "%s", "modifiedAt": "%s"}\
    """
        .formatted(id, user, now, now);
  }

  private static long rebate(String orderId) {
    return observer
        .query()
        .get(Api.path("orders", "native", orderId))
        .required("rebateFen")
        .asLong();
  }

  private static List<JsonNode> letters(String network) {
    return Observer.all(gateway, "/v1/dead-letters").stream()
        .filter(letter -> letter.get("network").asString().equals(network))
        .toList();
  }

  private static void write(String network, Instant at, String key, byte[] value) {
    byte[] keyBytes = key == null ? null : key.getBytes(UTF_8);
    Futures.getUnchecked(
        producer.send(
            new ProducerRecord<>(
                kafka.topics().orders(network), null, at.toEpochMilli(), keyBytes, value)));
  }

  private static void checkpointAllInput() {
    Offsets.checkpointAllInput(stack, Observer.PATIENCE);
  }

  private static JsonNode restoredCheckpoint() {
    return checkpoints().at("/latest/restored");
  }

  private static JsonNode checkpoints() {
    String job = stack.flink().active(Job.ORDERS).orElseThrow().id();
    // For some seconds, Flink repeats a refusal that it gave to anyone while the job was starting.
    return await()
        .atMost(Observer.PATIENCE)
        .ignoreException(IllegalStateException.class)
        .until(() -> api(Part.FLINK).get("/jobs/" + job + "/checkpoints"), JsonNode::isObject);
  }

  private static Api api(Part part) {
    return new Api(URI.create(stack.url(part)), stack.env().get("REBATE_ADMIN_KEY"));
  }
}
