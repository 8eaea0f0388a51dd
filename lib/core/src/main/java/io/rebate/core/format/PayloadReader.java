package io.rebate.core.format;

import io.rebate.core.InvalidJson;
import io.rebate.core.format.PayloadException.Kind;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;

/** Reads a payload as JSON and, if that fails, line by line, so a broken line stops no other. */
final class PayloadReader {
  private static final ByteBuffer BOM =
      ByteBuffer.wrap(new byte[] {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF});

  private final Network network;
  private final Instant receivedAt;

  PayloadReader(Network network, Instant receivedAt) {
    this.network = network;
    this.receivedAt = receivedAt;
  }

  Payload read(byte[] bytes) throws PayloadException {
    if (bytes.length > Payload.MAX_BYTES) {
      throw tooLarge("it has more than " + Payload.MAX_BYTES + " bytes");
    }
    ByteBuffer json = trimmed(bytes, 0, bytes.length);
    if (!json.hasRemaining()) {
      throw new PayloadException(Kind.NOT_JSON, "not JSON: the payload is empty");
    }
    try {
      return whole(json);
    } catch (PayloadException failure) {
      if (failure.kind() == Kind.NETWORK_ERROR) {
        throw failure;
      }
      return byLines(bytes, failure);
    }
  }

  private Payload whole(ByteBuffer json) throws PayloadException {
    try {
      return RowFinder.find(network, receivedAt, json);
    } catch (StreamConstraintsException e) {
      throw tooLarge(cause(e));
    } catch (JacksonException e) {
      TokenStreamLocation at = e.getLocation();
      String line = at == null || at.getLineNr() <= 1 ? "" : " at line " + at.getLineNr();
      throw new PayloadException(Kind.NOT_JSON, "not JSON in UTF-8" + line + ": " + cause(e));
    }
  }

  /** The payload counts as JSON Lines if some line holds rows by itself. */
  private Payload byLines(byte[] bytes, PayloadException failure) throws PayloadException {
    List<Row> rows = new ArrayList<>();
    boolean jsonLines = false;
    for (int start = 0, end; start < bytes.length; start = end + 1) {
      end = lineEnd(bytes, start);
      if (end == start) {
        continue;
      }
      ByteBuffer line = trimmed(bytes, start, end);
      if (rows.isEmpty()
          && line.limit() == 1
          && opensDocument(line, trimmed(bytes, end, bytes.length))) {
        throw failure; // One indented document: its lines mean nothing alone.
      }
      try {
        if (line.hasRemaining()) {
          rows.addAll(whole(line).rows());
          jsonLines |= opens(line) && line.limit() > 2;
        }
      } catch (PayloadException e) {
        rows.add(new Row.Refused(e.getMessage(), line));
      }
      if (rows.size() > Payload.MAX_ROWS) {
        throw jsonLines ? tooLarge("it has more than " + Payload.MAX_ROWS + " rows") : failure;
      }
    }
    if (!jsonLines) {
      throw failure;
    }
    return new Payload(rows, Payload.Page.NONE);
  }

  private static boolean opensDocument(ByteBuffer line, ByteBuffer rest) {
    return line.get(0) == '[' || (line.get(0) == '{' && rest.hasRemaining() && rest.get(0) == '"');
  }

  private static boolean opens(ByteBuffer line) {
    return line.get(0) == '{' || line.get(0) == '[';
  }

  private static int lineEnd(byte[] bytes, int start) {
    int end = start;
    while (end < bytes.length && !Text.isLineBreak(bytes[end])) {
      end++;
    }
    return end;
  }

  /** Without white space at either end, nor byte order marks, which joined files keep. */
  private static ByteBuffer trimmed(byte[] bytes, int start, int end) {
    while (start < end) {
      if (Text.isSpace(bytes[start])) {
        start++;
      } else if (bytes[start] < 0
          && end - start >= 3
          && BOM.equals(ByteBuffer.wrap(bytes, start, 3))) {
        start += 3;
      } else {
        break;
      }
    }
    while (end > start && Text.isSpace(bytes[end - 1])) {
      end--;
    }
    return ByteBuffer.wrap(bytes).slice(start, end - start);
  }

  private static String cause(JacksonException e) {
    return InvalidJson.withoutAdvice(Text.printable(e.getOriginalMessage(), 300));
  }

  private static PayloadException tooLarge(String cause) {
    return new PayloadException(Kind.TOO_LARGE, "past a payload's limits: " + cause);
  }
}
