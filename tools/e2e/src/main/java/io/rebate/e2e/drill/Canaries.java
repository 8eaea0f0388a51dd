package io.rebate.e2e.drill;

import static java.util.Objects.requireNonNull;

import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Source;
import io.rebate.cli.sale.Story;
import io.rebate.servers.Wait;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Orders of the drill's own, which show whether the whole system works. It only watches. */
final class Canaries {
  /** Enough owners to reach each subtask, and enough keys to reach each Redis primary. */
  private static final int FLOCK = 6;

  private static final Duration LEAST_HOLD_LEFT = Duration.ofSeconds(1);

  private final Rig rig;
  private final Script script;
  private final Expected expected;
  private final Readers readers;
  private final List<Long> users;
  private final Duration hold;
  private final AtomicInteger sent = new AtomicInteger();
  private final AtomicReference<@Nullable Story> first = new AtomicReference<>();

  Canaries(Rig rig, Script script, Expected expected, Readers readers) {
    this.rig = rig;
    this.script = script;
    this.expected = expected;
    this.readers = readers;
    users = Stream.generate(expected::newUser).limit(FLOCK).toList();
    Instant now = Instant.now();
    hold =
        Duration.between(
            now, requireNonNull(expected.verdict(order(users.getFirst(), now), now).releaseAt()));
  }

  /**
   * Returns once the gateway writes, both jobs book, both nodes show it unmarked, and both cache
   * tiers serve again.
   */
  void awaitWhole(Duration limit) {
    Instant deadline = Instant.now().plus(limit);
    rig.gateway.put(Api.path("users", users.getFirst()), Map.of("blocked", false)).require(200);
    // Behind a backlog, an order is due when it is booked, and says nothing of the settlement job.
    Duration left = LEAST_HOLD_LEFT;
    while (!awaitSettled(send(Instant.now().plus(left)), deadline)) {
      left = left.multipliedBy(3).dividedBy(2);
    }
    for (int i = 0; i < FLOCK; i++) {
      Service filler = rig.queryNodes.get(i % 2);
      Service other = rig.queryNodes.get(1 - i % 2);
      await(
          "both cache tiers serve",
          deadline,
          () -> {
            String path = Api.path("users", expected.newUser(), "balance");
            readers.read(filler, path).join();
            return readers.read(other, path).join().tier().equals("redis")
                && readers.read(other, path).join().tier().equals("local");
          });
    }
  }

  /** Sends confirmed orders whose holds end at the given time. */
  List<Story> send(Instant due) {
    List<Story> flock = users.stream().map(user -> order(user, due.minus(hold))).toList();
    expected.add(flock);
    Feeder.deliver(rig.gateway, flock);
    first.compareAndSet(null, flock.getFirst());
    return flock;
  }

  /** Returns whether the settlement job released them all, after they were booked as pending. */
  boolean awaitSettled(List<Story> flock, Instant deadline) {
    boolean released = true;
    for (Story order : flock) {
      for (Service node : rig.queryNodes) {
        var version = new AtomicLong();
        await(
            node.name() + " shows " + order.orderId() + " settled",
            deadline,
            () -> {
              Service.Answer answer = readers.read(node, Readers.path(order)).join();
              if (answer.status() != 200 || answer.isMarkedStale()) {
                return false;
              }
              version.set(answer.json().path("version").asLong());
              return answer.json().path("status").asString().equals("settled");
            });
        released &= version.get() > 1;
      }
    }
    return released;
  }

  /** Booked before the first fault. */
  Story first() {
    return requireNonNull(first.get());
  }

  private static void await(String what, Instant deadline, Callable<Boolean> condition) {
    Wait.until(
        what,
        Duration.between(Instant.now(), deadline),
        () -> Instant.now().isBefore(deadline) && condition.call());
  }

  private Story order(long user, Instant confirmedAt) {
    Instant at = confirmedAt.truncatedTo(ChronoUnit.MILLIS);
    var confirmed = new Story.Report(at, Story.Stage.CONFIRMED, false, 9_900, 495L, at);
    String id = String.format(Locale.ROOT, "canary-%06d", sent.getAndIncrement());
    return new Story(
        Source.NATIVE,
        id,
        at,
        script.nativeProduct(),
        true,
        "plain",
        null,
        user,
        List.of(confirmed),
        List.of());
  }
}
