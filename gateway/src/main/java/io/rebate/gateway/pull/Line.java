package io.rebate.gateway.pull;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import io.rebate.core.format.Payload;
import io.rebate.core.format.Row;
import io.rebate.gateway.Intake;
import io.rebate.gateway.pull.PullException.Kind;
import io.rebate.service.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One thread's calls to a network: paced, signed, tried again, and their rows sent to Kafka. */
final class Line {
  private static final int ATTEMPTS = 5;
  private static final int LONGEST_BACKOFF_FACTOR = 128;
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Hears how the calls go. */
  interface Observer {
    /** A page was read. So many of its rows were new, and Kafka has them. */
    void sent(long accepted, long refused);

    /** A call will be made again. */
    void failed(PullException fault);
  }

  final Account account;

  private final Duration timeout;
  private final Outlet outlet;
  private final Observer observer;
  private final FailsafeExecutor<Object> patiently;

  Line(Account account, Settings.Pull settings, Outlet outlet, Observer observer) {
    this.account = account;
    this.timeout = settings.timeout();
    this.outlet = outlet;
    this.observer = observer;
    this.patiently =
        Failsafe.with(
            List.of(
                retry(settings, Kind.FAILED, observer).withMaxAttempts(ATTEMPTS).build(),
                retry(settings, Kind.THROTTLED, observer).withMaxAttempts(-1).build()));
  }

  static RetryPolicyBuilder<Object> backingOff(Settings.Pull settings) {
    return RetryPolicy.builder()
        .withBackoff(settings.backoff(), settings.backoff().multipliedBy(LONGEST_BACKOFF_FACTOR))
        .withJitter(0.2);
  }

  static RetryPolicyBuilder<Object> retry(Settings.Pull settings, Kind kind, Observer observer) {
    return backingOff(settings)
        .handleIf(failure -> failure instanceof PullException fault && fault.kind() == kind)
        .onRetryScheduled(event -> observer.failed(PullException.of(event.getLastException())));
  }

  /** Returns once Kafka has the page's rows. */
  Payload fetch(Feed feed, Map<String, String> query) {
    return patiently.get(() -> attempt(feed, query));
  }

  private Payload attempt(Feed feed, Map<String, String> query) throws InterruptedException {
    account.pace.acquirePermit();
    var body = new ByteArrayOutputStream();
    int status = post(account.signed(feed, query), body);
    Instant now = Intake.now();
    Payload page = Answers.page(account, feed, status, body.toByteArray(), now);
    List<Row> sent = outlet.send(page.rows(), now);
    long accepted = sent.stream().filter(Row.Accepted.class::isInstance).count();
    observer.sent(accepted, sent.size() - accepted);
    return page;
  }

  /** The request's own timeout would end with the headers, and leave a stalled body unbounded. */
  private int post(Map<String, String> parameters, ByteArrayOutputStream body)
      throws InterruptedException {
    String form =
        parameters.entrySet().stream()
            .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
            .collect(joining("&"));
    var exchange =
        HTTP.sendAsync(
            HttpRequest.newBuilder(account.url)
                .header("Content-Type", "application/x-www-form-urlencoded;charset=utf-8")
                .POST(BodyPublishers.ofString(form))
                .build(),
            BodyHandlers.ofByteArrayConsumer(chunk -> chunk.ifPresent(part -> keep(part, body))));
    try {
      return exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
    } catch (TimeoutException _) {
      throw unanswered("none came within " + timeout);
    } catch (ExecutionException e) {
      throw unanswered(String.valueOf(e.getCause()));
    } finally {
      exchange.cancel(true);
    }
  }

  private static void keep(byte[] part, ByteArrayOutputStream body) {
    if (body.size() + part.length > Payload.MAX_BYTES) {
      throw new IllegalStateException("it has more than " + Payload.MAX_BYTES + " bytes");
    }
    body.writeBytes(part);
  }

  private PullException unanswered(String cause) {
    String host = account.url.getHost();
    return new PullException(
        Kind.FAILED, "no answer from " + host + ": " + account.withoutSecret(cause));
  }
}
