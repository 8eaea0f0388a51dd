package io.rebate.bench.overload;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.math.Quantiles;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import java.net.URI;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Numbered calls to one service. Any answer but a success or a clean refusal fails the run. */
final class Callers implements AutoCloseable {
  /** More than a service takes in, so that it is the service that sheds the load. */
  private static final int CONNECTIONS = 4000;

  private static final int IN_TURN = 64;
  private static final int TICK_MILLIS = 5;

  final Part part;
  final long pid;

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final Context loop = vertx.getOrCreateContext();
  private final HttpClient client;
  private final String authorization;
  private final IntFunction<Request> requests;
  private final BitSet served = new BitSet();
  private int calls;

  /** A POST if it has a body. */
  record Request(String path, @Nullable Buffer body) {}

  /**
   * One phase's figures.
   *
   * @param overrunSeconds how long after its end the last answer came
   */
  record Tally(
      double sentPerSecond,
      double servedPerSecond,
      double p99Millis,
      double lastRefusalSeconds,
      double overrunSeconds,
      Multiset<String> answers) {}

  Callers(LocalStack stack, Part part, IntFunction<Request> requests) {
    this.part = part;
    this.pid = stack.servers(part).get(0).pid();
    this.requests = requests;
    URI url = URI.create(stack.url(part));
    client =
        vertx.createHttpClient(
            new HttpClientOptions().setDefaultHost(url.getHost()).setDefaultPort(url.getPort()),
            new PoolOptions().setHttp1MaxSize(CONNECTIONS));
    authorization = "Bearer " + requireNonNull(stack.env().get("REBATE_ADMIN_KEY"));
  }

  /** A few dozen callers, each of which waits for its answer. */
  Tally inTurn(String label, int seconds) {
    return new Phase(label, seconds, phase -> IN_TURN - phase.inFlight).start().join();
  }

  /** Calls leave on a fixed schedule, however slowly they are answered. */
  CompletableFuture<Tally> offer(String label, double perSecond, int seconds) {
    return new Phase(label, seconds, phase -> (long) (phase.elapsed() * perSecond) - phase.sent)
        .start();
  }

  /** The numbers of the calls that succeeded. */
  BitSet served() {
    return served;
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  private Future<String> call(Request request) {
    Buffer body = request.body();
    return client
        .request(body == null ? HttpMethod.GET : HttpMethod.POST, request.path())
        .map(out -> out.putHeader("Authorization", authorization).idleTimeout(30_000))
        .compose(
            out ->
                (body == null ? out.send() : out.send(body))
                    .compose(in -> in.body().map(text -> verdict(in, text))));
  }

  private static String verdict(HttpClientResponse response, Buffer body) {
    int status = response.statusCode();
    if (status < 300) {
      return "served";
    }
    checkState(
        (status == 429 || status == 503)
            && response.headers().contains("Retry-After")
            && "application/problem+json".equals(response.getHeader("Content-Type")),
        "no clean refusal: %s",
        body);
    return status + " " + body.toJsonObject().getString("code");
  }

  /** Only the event loop touches it. */
  private final class Phase {
    private final String label;
    private final int seconds;
    private final ToLongFunction<Phase> due;
    private final long startNanos = System.nanoTime();
    private final CompletableFuture<Tally> done = new CompletableFuture<>();
    private final Multiset<String> answers = TreeMultiset.create();
    private final List<Double> waits = new ArrayList<>();
    private long sent;
    private int inFlight;
    private double lastRefusal;

    Phase(String label, int seconds, ToLongFunction<Phase> due) {
      this.label = label;
      this.seconds = seconds;
      this.due = due;
    }

    CompletableFuture<Tally> start() {
      loop.runOnContext(unused -> vertx.setPeriodic(TICK_MILLIS, this::tick));
      return done;
    }

    private void tick(long timer) {
      sendDue();
      if (elapsed() >= seconds && inFlight == 0) {
        vertx.cancelTimer(timer);
        var tally =
            new Tally(
                (double) sent / seconds,
                answers.count("served") / elapsed(),
                1000 * Quantiles.percentiles().index(99).compute(waits),
                lastRefusal,
                elapsed() - seconds,
                answers);
        System.err.println(part.label() + ", " + label + ": " + tally);
        done.complete(tally);
      }
    }

    private void sendDue() {
      while (elapsed() < seconds && inFlight < CONNECTIONS && due.applyAsLong(this) > 0) {
        int number = ++calls;
        double sentAt = elapsed();
        sent++;
        inFlight++;
        call(requests.apply(number))
            .onComplete(verdict -> answered(number, sentAt, verdict), done::completeExceptionally);
      }
    }

    private void answered(int number, double sentAt, String verdict) {
      inFlight--;
      answers.add(verdict);
      waits.add(elapsed() - sentAt);
      if (verdict.equals("served")) {
        served.set(number);
        sendDue();
      } else {
        lastRefusal = elapsed();
      }
    }

    private double elapsed() {
      return (System.nanoTime() - startNanos) / 1e9;
    }
  }
}
