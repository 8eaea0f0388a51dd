package io.rebate.cli.send;

import com.google.common.base.Stopwatch;
import io.rebate.core.Json;
import io.rebate.core.format.Network;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.core.format.RowFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Sends files of any size to the gateway in batches of JSON Lines, and lists what is refused by
 * file and line. A row that is refused for its content is sent too, and so becomes a dead letter.
 */
public final class Sender {
  private static final int BATCH_ROWS = 2000;
  private static final int BATCH_BYTES = 1_000_000;
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(2);

  /** Rows so far. */
  public record Tally(long accepted, long refused) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%,d accepted, %,d refused", accepted, refused);
    }
  }

  /** A row of the batch; or, with a fault, text that is no row and is only listed. */
  private record Place(String file, long line, @Nullable String fault) {
    @Override
    public String toString() {
      return file + ":" + line;
    }
  }

  private final Network network;
  private final Callbacks gateway;
  private final PrintWriter refusals;
  private final PrintWriter progress;
  private final ByteArrayOutputStream batch = new ByteArrayOutputStream();
  private final List<Place> places = new ArrayList<>();
  private final Stopwatch sinceProgress = Stopwatch.createStarted();
  private long rowsRead;
  private long accepted;
  private long refused;

  public Sender(Network network, Callbacks gateway, PrintWriter refusals, PrintWriter progress) {
    this.network = network;
    this.gateway = gateway;
    this.refusals = refusals;
    this.progress = progress;
  }

  public void send(String file, InputStream in) throws IOException {
    long before = rowsRead;
    RowFile.read(network, in, (row, line) -> add(row, file, line));
    if (rowsRead == before) {
      // An empty page is no fault, but a failed export looks the same.
      progress.println(file + " holds no rows");
    }
  }

  /** Sends the last batch. */
  public Tally finish() {
    flush();
    return new Tally(accepted, refused);
  }

  private void add(Row row, String file, long line) {
    rowsRead++;
    if (places.size() == BATCH_ROWS || batch.size() + row.source().remaining() > BATCH_BYTES) {
      flush();
    }
    if (row instanceof Row.Refused refusal && !isOneObject(row.jsonLine())) {
      places.add(new Place(file, line, refusal.reason()));
    } else {
      places.add(new Place(file, line, null));
      batch.writeBytes(row.jsonLine());
      batch.write('\n');
    }
  }

  /** Anything else would get its whole batch refused, or shift the numbers of the rows after it. */
  private boolean isOneObject(byte[] text) {
    try {
      return text.length > 0
          && text.length < BATCH_BYTES
          && text[0] == '{'
          && Json.MAPPER.readTree(text).isObject()
          && network.read(text, Instant.now()).rows().size() == 1;
    } catch (JacksonException | PayloadException _) {
      return false;
    }
  }

  private void flush() {
    Callbacks.Receipt receipt = batch.size() == 0 ? new Callbacks.Receipt(0, Map.of()) : post();
    accepted += receipt.accepted();
    int number = 0;
    for (Place place : places) {
      String reason = place.fault() != null ? place.fault() : receipt.rejected().get(++number);
      if (reason != null) {
        refused++;
        refusals.println(place + ": " + reason);
      }
    }
    if (!places.isEmpty() && sinceProgress.elapsed().compareTo(PROGRESS_EVERY) >= 0) {
      progress.println(new Tally(accepted, refused) + ", at " + places.getLast());
      sinceProgress.reset().start();
    }
    batch.reset();
    places.clear();
  }

  private Callbacks.Receipt post() {
    try {
      return gateway.post(network.name(), batch.toByteArray());
    } catch (SendException e) {
      throw new SendException(
          "%s\nStopped at %s, after %s"
              .formatted(e.getMessage(), places.getFirst(), new Tally(accepted, refused)),
          false);
    }
  }
}
