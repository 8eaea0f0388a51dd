package io.rebate.bench.overload;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.google.common.math.Quantiles;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Numbered calls to one service. Any answer but a success or a clean refusal fails the run. */
final class Callers implements AutoCloseable {
  /** Far more than a service takes in, so that it is the service that sheds the load. */
  private static final int CONNECTIONS = 8000;

  private static final int IN_TURN = 64;
  private static final int PATIENCE_SECONDS = 30;

  final Part part;
  final long pid;

  private final Selector selector = Selector.open();
  private final Queue<Wire> idle = new ArrayDeque<>();
  private final String headers;
  private final IntFunction<Request> requests;
  private final BitSet served = new BitSet();
  private int calls;

  /** Both parts are ASCII. */
  record Request(String methodAndPath, String body) {}

  /**
   * One phase's figures.
   *
   * @param overrunSeconds how long after its end the last answer came
   */
  record Tally(
      double sentPerSecond,
      double servedPerSecond,
      long refused,
      double p99Millis,
      double lastRefusalSeconds,
      double overrunSeconds) {}

  Callers(LocalStack stack, Part part, IntFunction<Request> requests) throws IOException {
    this.part = part;
    this.pid = stack.servers(part).getFirst().pid();
    this.requests = requests;
    this.headers =
        " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
            + stack.env().get("REBATE_ADMIN_KEY")
            + "\r\nContent-Length: ";
    URI url = URI.create(stack.url(part));
    while (idle.size() < CONNECTIONS) {
      idle.add(Wire.open(new InetSocketAddress(url.getHost(), url.getPort()), selector));
    }
  }

  /** A few dozen callers, each of which waits for its answer. */
  Tally inTurn(String label, int seconds) throws IOException {
    return new Phase().run(label, seconds, phase -> CONNECTIONS - idle.size() < IN_TURN);
  }

  /**
   * Calls leave on a fixed schedule, however slowly they are answered, while a connection is free.
   */
  Tally offer(String label, double perSecond, int seconds) throws IOException {
    return new Phase().run(label, seconds, phase -> phase.sent < phase.elapsed() * perSecond);
  }

  /** The numbers of the calls that succeeded. */
  BitSet served() {
    return served;
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : List.copyOf(selector.keys())) {
      key.channel().close();
    }
    selector.close();
  }

  private final class Phase {
    private final long startNanos = System.nanoTime();
    private final List<Double> waits = new ArrayList<>();
    private int sent;
    private int refused;
    private double lastRefusal;

    Tally run(String label, int seconds, Predicate<Phase> isDue) throws IOException {
      while (elapsed() < seconds || idle.size() < CONNECTIONS) {
        checkState(
            elapsed() < seconds + PATIENCE_SECONDS, "%s left calls unanswered", part.label());
        while (elapsed() < seconds && !idle.isEmpty() && isDue.test(this)) {
          send(idle.remove());
        }
        selector.select(1);
        for (SelectionKey key : selector.selectedKeys()) {
          Wire wire = (Wire) requireNonNull(key.attachment());
          wire.proceed().ifPresent(answer -> judge(wire, answer));
        }
        selector.selectedKeys().clear();
      }
      var tally =
          new Tally(
              (double) sent / seconds,
              (sent - refused) / elapsed(),
              refused,
              1000 * Quantiles.percentiles().index(99).compute(waits),
              lastRefusal,
              elapsed() - seconds);
      System.err.println(part.label() + ", " + label + ": " + tally);
      return tally;
    }

    private void send(Wire wire) throws IOException {
      sent++;
      wire.number = ++calls;
      wire.sentAt = elapsed();
      Request request = requests.apply(calls);
      String body = request.body();
      wire.send(
          (request.methodAndPath() + headers + body.length() + "\r\n\r\n" + body)
              .getBytes(US_ASCII));
    }

    private void judge(Wire wire, String answer) {
      idle.add(wire);
      waits.add(elapsed() - wire.sentAt);
      if (answer.startsWith("http/1.1 20")) {
        served.set(wire.number);
        return;
      }
      checkState(
          (answer.startsWith("http/1.1 429") || answer.startsWith("http/1.1 503"))
              && answer.contains("\nretry-after: ")
              && answer.contains("\ncontent-type: application/problem+json"),
          "no clean refusal: %s",
          answer);
      refused++;
      lastRefusal = elapsed();
    }

    private double elapsed() {
      return (System.nanoTime() - startNanos) / 1e9;
    }
  }
}
