package io.rebate.writer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.service.Kafka;
import io.rebate.service.settings.Settings;
import io.rebate.store.outbox.WriterTerm;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands by until no other writer is active; then sweeps, and follows Kafka between sweeps. */
final class WriterLoop implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(WriterLoop.class);
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  private final Settings.Writer settings;
  private final Jdbi jdbi;
  private final Evictor evictor;
  private final Feed feed;
  private final Consumer<byte[], byte[]> consumer;
  private final List<TopicPartition> invalidations;
  private final Counter fromKafka;
  private final Counter fromOutbox;
  private final CountDownLatch stopping = new CountDownLatch(1);

  private volatile @Nullable Shift shift;
  private volatile @Nullable String trouble = "its first sweep";

  WriterLoop(
      Settings.Writer settings,
      Jdbi jdbi,
      Kafka kafka,
      Evictor evictor,
      Feed feed,
      MeterRegistry metrics) {
    this.settings = settings;
    this.jdbi = jdbi;
    this.evictor = evictor;
    this.feed = feed;
    // No offset is kept: whatever a writer misses on the topic is in the outbox.
    this.consumer =
        kafka.consumer(
            "rebate-cache-writer", Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "latest"));
    this.invalidations = List.of(new TopicPartition(kafka.topics().invalidations(), 0));
    this.fromKafka = metrics.counter("rebate.writer.invalidations", "from", "kafka");
    this.fromOutbox = metrics.counter("rebate.writer.invalidations", "from", "outbox");
    Gauge.builder("rebate.writer.active", () -> isActive() ? 1 : 0).register(metrics);
  }

  boolean isActive() {
    return shift != null;
  }

  /** Whether its last step, as the active writer or as a standby, succeeded. */
  boolean isWell() {
    return trouble == null;
  }

  void stop() {
    stopping.countDown();
  }

  @Override
  public void run() {
    long pauseMillis = FIRST_PAUSE_MILLIS;
    while (stopping.getCount() > 0) {
      try {
        step();
        pauseMillis = FIRST_PAUSE_MILLIS;
      } catch (Deposed _) {
        LOG.warn("Another cache-writer has taken over; standing by");
        shift = null;
        consumer.unsubscribe();
      } catch (RuntimeException e) {
        report(e);
        pause(pauseMillis);
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
      }
    }
    leave();
  }

  private void step() {
    Shift current = shift;
    if (current == null) {
      standBy();
      return;
    }
    long nextSweepNanos = System.nanoTime() + settings.markInterval().toNanos();
    fromOutbox.increment(current.sweep());
    trouble = null;
    do {
      Duration left = Duration.ofNanos(Math.max(0, nextSweepNanos - System.nanoTime()));
      fromKafka.increment(current.applyNews(consumer.poll(left)));
    } while (nextSweepNanos - System.nanoTime() >= 1_000_000 && stopping.getCount() > 0);
  }

  private void standBy() {
    WriterTerm term = WriterTerm.begin(jdbi, settings.takeover()).orElse(null);
    if (term == null) {
      trouble = null;
      pause(settings.markInterval().toMillis());
      return;
    }
    consumer.assign(invalidations);
    shift = new Shift(term, settings.takeover(), evictor, feed);
    LOG.info("This cache-writer is now the active one");
  }

  private void leave() {
    try (consumer) {
      Shift last = shift;
      shift = null;
      if (last != null) {
        last.end();
      }
    } catch (RuntimeException e) {
      report(e);
    }
  }

  private void report(RuntimeException failure) {
    String cause = Throwables.getRootCause(failure).toString();
    if (!cause.equals(trouble)) {
      LOG.warn("No mark can be sent; trying again: {}", cause);
      LOG.debug("The whole failure", failure);
    }
    trouble = cause;
  }

  private void pause(long millis) {
    var _ = Uninterruptibles.awaitUninterruptibly(stopping, millis, MILLISECONDS);
  }
}
