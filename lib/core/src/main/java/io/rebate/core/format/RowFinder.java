package io.rebate.core.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/**
 * Finds the rows in well-formed JSON, in one pass. Arrays and envelopes are opened wherever they
 * stand, and a value is judged by its own content alone. That is why a row that is cut out and sent
 * on gets the same verdict again.
 */
final class RowFinder {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
          .enable(TokenStreamFactory.Feature.INTERN_PROPERTY_NAMES)
          .recyclerPool(JsonRecyclerPools.threadLocalPool())
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Payload.MAX_DEPTH)
                  .maxNameLength(Payload.MAX_FIELD_NAME_BYTES)
                  // Numbers stay text here, so an absurd one spoils only its own row.
                  .maxNumberLength(Payload.MAX_BYTES)
                  .build())
          .build();

  private final String network;
  private final Mapping mapping;
  private final Instant receivedAt;
  private final List<Row> rows = new ArrayList<>();
  private Payload.Page page = Payload.Page.NONE;
  private @Nullable NetworkError error;

  /** JSON being read: the payload's, or that which JD sends {@code quoted} in a string. */
  private record Source(JsonParser parser, ByteBuffer bytes, boolean quoted) {
    int tokenStart() {
      return (int) parser.currentTokenLocation().getByteOffset();
    }

    ByteBuffer since(int start) {
      return bytes.slice(start, (int) parser.currentLocation().getByteOffset() - start);
    }
  }

  private RowFinder(Network network, Instant receivedAt) {
    this.network = network.name();
    this.mapping = network.format().mapping();
    this.receivedAt = receivedAt;
  }

  static Payload find(Network network, Instant receivedAt, ByteBuffer json)
      throws PayloadException {
    RowFinder finder = new RowFinder(network, receivedAt);
    finder.document(json, false);
    if (finder.error != null && finder.rows.size() == 1) {
      throw new PayloadException(finder.error);
    }
    return new Payload(finder.rows, finder.page);
  }

  private void document(ByteBuffer json, boolean quoted) {
    try (JsonParser parser =
        JSON.createParser(
            ObjectReadContext.empty(), json.array(), json.arrayOffset(), json.limit())) {
      Source source = new Source(parser, json, quoted);
      while (parser.nextToken() != null) {
        value(source, quoted);
      }
    }
  }

  private void value(Source source, boolean wrapped) {
    JsonParser parser = source.parser();
    if (parser.isExpectedStartArrayToken()) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        value(source, false);
      }
    } else if (parser.isExpectedStartObjectToken()) {
      object(source, wrapped);
    } else {
      int start = source.tokenStart();
      String shown = Text.quoted(parser.getString());
      add(new Row.Refused("a row must be a JSON object, not " + shown, source.since(start)));
    }
  }

  private void object(Source source, boolean wrapped) {
    JsonParser parser = source.parser();
    int start = source.tokenStart();
    int rowsBefore = rows.size();
    NetworkError errorBefore = error;
    Fields fields = new Fields(mapping, receivedAt);
    Envelope envelope = new Envelope();
    boolean opened = false;
    boolean strayValue = false;
    boolean strayContent = false;
    for (String name; (name = parser.nextName()) != null; ) {
      JsonToken token = parser.nextToken();
      if (fields.take(name, parser)) {
        continue;
      }
      if (!fields.isEmpty() || !mapping.hasEnvelopes()) {
        parser.skipChildren();
      } else if (mapping.isWrapper(name)) {
        opened = true;
        strayContent |= !open(source);
      } else if (!envelope.take(name, parser)) {
        strayValue = true;
        strayContent |= token.isStructStart();
        parser.skipChildren();
      }
    }
    if (!fields.isEmpty()) {
      rows.subList(rowsBefore, rows.size()).clear();
      error = errorBefore;
      add(judge(fields, source.since(start)));
      return;
    }
    page = envelope.around(page);
    NetworkError answer = envelope.error();
    // Relays differ on which code means success, so good rows outweigh it.
    if (answer != null && !hasRowsOrError(rowsBefore, errorBefore)) {
      rows.subList(rowsBefore, rows.size()).clear();
      error = answer;
      add(new Row.Refused(answer.toString(), source.since(start)));
      return;
    }
    // Only what is plainly an empty page may pass without a row: nothing is dropped unseen.
    boolean emptyPage =
        opened || (envelope.isRecognised() ? wrapped || !strayValue : wrapped && !strayValue);
    if (rows.size() == rowsBefore && (strayContent || !emptyPage)) {
      add(judge(fields, source.since(start)));
    }
  }

  private boolean hasRowsOrError(int rowsBefore, @Nullable NetworkError errorBefore) {
    return !Objects.equals(error, errorBefore)
        || rows.subList(rowsBefore, rows.size()).stream().anyMatch(Row.Accepted.class::isInstance);
  }

  /** Reads what an envelope wraps. False if that is neither rows nor nothing. */
  private boolean open(Source source) {
    JsonParser parser = source.parser();
    if (parser.currentToken().isStructStart()) {
      value(source, true);
      return true;
    }
    String text = parser.getValueAsString("").strip();
    if (!text.startsWith("{")) {
      return text.isEmpty();
    }
    if (source.quoted()) {
      throw new StreamConstraintsException("JSON is quoted within quoted JSON");
    }
    document(ByteBuffer.wrap(text.getBytes(UTF_8)), true);
    return true;
  }

  private Row judge(Fields fields, ByteBuffer source) {
    try {
      fields.refuseRepeats();
      return new Row.Accepted(mapping.facts(network, fields), source);
    } catch (Refusal refusal) {
      return new Row.Refused(refusal.reason, source);
    }
  }

  private void add(Row row) {
    if (rows.size() == Payload.MAX_ROWS) {
      throw new StreamConstraintsException("it has more than " + Payload.MAX_ROWS + " rows");
    }
    rows.add(row);
  }
}
