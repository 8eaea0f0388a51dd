package io.rebate.e2e.drill;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.RateLimiter;
import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Player;
import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Step;
import io.rebate.cli.sale.Story;
import io.rebate.cli.stack.Part;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends the sale to the gateway at its rate. After an outage it catches up at a quarter more. */
final class Feeder {
  private static final double CATCHING_UP = 1.25;
  private static final int PREPARERS = 4;

  private final Rig rig;
  private final Script script;
  private final int rate;
  private final Player player;
  private final RateLimiter limiter;
  private final Stopwatch clock = Stopwatch.createUnstarted();
  private final Deque<Step> waiting = new ArrayDeque<>();
  private final AtomicLong accepted = new AtomicLong();
  private long takenRows;
  private volatile int wave = -1;
  private volatile int waveSteps = 1;
  private volatile int stepsLeft;

  Feeder(Rig rig, Script script, int rate) {
    this.rig = rig;
    this.script = script;
    this.rate = rate;
    limiter = RateLimiter.create(CATCHING_UP * rate);
    player =
        new Player(
            new Api(
                URI.create(rig.stack.url(Part.GATEWAY)),
                rig.stack.settings().secrets().adminKey().orElseThrow()));
  }

  /** Sends all that comes before the first order. No risk limit is left to hide an overdraft. */
  void prepare() {
    Setup setup = script.sale().setup();
    player.prepare(
        new Setup(setup.users(), setup.levels(), List.of(), setup.catalogue(), setup.rulebooks()));
    var rulebook = (ObjectNode) rig.gateway.get("/v1/rulebook").require(200).json();
    rig.gateway.put("/v1/rulebook", rulebook.putPOJO("risk", Map.of())).require(200);
    Lists.partition(setup.bindings(), setup.bindings().size() / PREPARERS + 1).stream()
        .map(some ->
            CompletableFuture.runAsync(() -> player.prepare(Script.only(some)), rig.threads))
        .toList()
        .forEach(CompletableFuture::join);
  }

  void sendNext() {
    Step step = take();
    if (step instanceof Step.Delivery delivery) {
      deliver(rig.gateway, delivery);
      accepted.addAndGet(delivery.rows());
    } else if (step instanceof Step.LateBinding late) {
      Setup.Binding binding = late.binding();
      rig.gateway.put(Player.path(binding), Player.body(binding)).require(200);
    } else {
      sleepUninterruptibly(Duration.ofMillis(100));
    }
  }

  /** Sends all the events of some orders that are not of the sale. */
  static void deliver(Service gateway, List<Story> stories) {
    for (Step step : new Sale(Script.only(List.of()), stories).steps(0)) {
      deliver(gateway, (Step.Delivery) step);
    }
  }

  private static void deliver(Service gateway, Step.Delivery delivery) {
    JsonNode receipt =
        gateway
            .post(Api.path("callbacks", delivery.source().network()), delivery.body())
            .require(202)
            .json();
    checkState(
        receipt.path("accepted").asInt() == delivery.rows(), "good rows were refused: %s", receipt);
  }

  /** The index of the wave that is being sent. */
  int wave() {
    return Math.max(0, wave);
  }

  long accepted() {
    return accepted.get();
  }

  /** About how long the rest takes; zero once the last step is under way. */
  Duration left() {
    List<List<Story>> waves = script.waves();
    int current = wave;
    double orders =
        waves.subList(current + 1, waves.size()).stream().mapToInt(List::size).sum()
            + (double) waves.get(wave()).size() * stepsLeft / waveSteps;
    return Duration.ofMillis((long) Math.ceil(1000 * orders * Script.EVENTS_PER_ORDER / rate));
  }

  private synchronized @Nullable Step take() {
    if (!clock.isRunning()) {
      clock.start();
    }
    if (waiting.isEmpty() && wave + 1 < script.waves().size()) {
      waiting.addAll(script.steps(wave + 1));
      waveSteps = waiting.size();
      stepsLeft = waiting.size();
      wave = wave + 1;
    }
    Step step = waiting.poll();
    if (step instanceof Step.Delivery delivery) {
      sleepUninterruptibly(Duration.ofMillis(1000 * takenRows / rate).minus(clock.elapsed()));
      limiter.acquire(delivery.rows());
      takenRows += delivery.rows();
    }
    stepsLeft = waiting.size();
    return step;
  }
}
