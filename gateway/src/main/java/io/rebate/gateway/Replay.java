package io.rebate.gateway;

import io.rebate.core.format.Network;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.gateway.api.Call;
import io.rebate.store.desk.DeadLetterTray;
import io.rebate.store.desk.DeadLetterTray.Letter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call's replay of dead letters. A letter that would be refused again stays as it is, so that
 * replays never multiply letters. One is marked only after Kafka has it; sending twice is harmless.
 */
final class Replay {
  record Outcome(int replayed, List<Rejection> rejected, @Nullable String next) {}

  record Rejection(String id, String reason) {}

  private final DeadLetterTray tray;
  private final Intake intake;
  private final Call call;
  private final List<Rejection> rejected = new ArrayList<>();
  private int replayed;

  Replay(DeadLetterTray tray, Intake intake, Call call) {
    this.tray = tray;
    this.intake = intake;
    this.call = call;
  }

  void send(List<Letter> letters) {
    send(letters, false);
  }

  void sendCorrected(Letter letter, byte[] payload) {
    send(List.of(letter.corrected(payload)), true);
  }

  private void send(List<Letter> letters, boolean corrected) {
    List<Long> sent = new ArrayList<>();
    List<CompletableFuture<Void>> receipts = new ArrayList<>();
    for (Letter letter : letters) {
      String reason = offer(letter, receipts);
      if (reason == null) {
        sent.add(letter.id());
      } else {
        rejected.add(new Rejection(Long.toString(letter.id()), reason));
      }
      if (receipts.stream().anyMatch(CompletableFuture::isCompletedExceptionally)) {
        break;
      }
    }
    receipts.forEach(CompletableFuture::join);
    tray.markReplayed(sent, Intake.now(), call.caller().name(), corrected);
    replayed += sent.size();
  }

  Outcome outcome(@Nullable String next) {
    return new Outcome(replayed, rejected, next);
  }

  /** Starts to send the letter, or says why not. */
  private @Nullable String offer(Letter letter, List<CompletableFuture<Void>> receipts) {
    Network network = call.networks().find(letter.network()).orElse(null);
    if (network == null) {
      return "the network " + letter.network() + " is not in the settings";
    }
    if (letter.truncated()) {
      return "only the payload's start was kept; replay it with the whole payload as the body";
    }
    Instant now = Intake.now();
    List<Row> rows;
    try {
      rows = network.read(letter.bytes(), now).rows();
    } catch (PayloadException e) {
      return e.getMessage();
    }
    if (rows.stream().noneMatch(Row.Accepted.class::isInstance)
        && !rows.isEmpty()
        && rows.getFirst() instanceof Row.Refused first) {
      return first.reason();
    }
    receipts.add(intake.send(network, rows, now));
    return null;
  }
}
