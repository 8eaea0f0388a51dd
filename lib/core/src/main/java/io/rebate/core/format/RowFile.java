package io.rebate.core.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;

/**
 * Reads a file of any size in flat memory, by cutting it into payloads: its top-level values, or
 * the elements of a top-level array. Whatever fails as a payload becomes one refused row.
 *
 * <p>It follows only brackets and quotes, because a parser could not go on after a broken line.
 */
public final class RowFile {
  private final ObjLongConsumer<byte[]> pieces;
  private byte[] piece = new byte[8192];
  private int length;
  private long pieceLine;
  private long line = 1;
  private int depth;
  private boolean inArray;
  private boolean inString;
  private boolean escaped;
  private boolean lineStart = true;
  private byte previous;

  private RowFile(ObjLongConsumer<byte[]> pieces) {
    this.pieces = pieces;
  }

  /** Gives each row to {@code sink}, with the line on which it, or the page it is in, starts. */
  public static void read(Network network, InputStream in, ObjLongConsumer<Row> sink)
      throws IOException {
    split(
        in,
        (payload, line) -> {
          try {
            network.read(payload, Instant.now()).rows().forEach(row -> sink.accept(row, line));
          } catch (PayloadException e) {
            sink.accept(new Row.Refused(e.getMessage(), ByteBuffer.wrap(payload)), line);
          }
        },
        (fault, line) ->
            sink.accept(new Row.Refused(fault, ByteBuffer.wrap(new byte[] {'['})), line));
  }

  /** Gives each piece, unread, with its first line; and what is wrong with the file as a whole. */
  public static void split(
      InputStream in, ObjLongConsumer<byte[]> pieces, ObjLongConsumer<String> faults)
      throws IOException {
    RowFile file = new RowFile(pieces);
    byte[] buffer = new byte[64 * 1024];
    for (int count; (count = in.read(buffer)) >= 0; ) {
      for (int i = 0; i < count; i++) {
        file.next(buffer[i]);
      }
    }
    file.flush();
    if (file.inArray) {
      faults.accept("not JSON: the file ends within an array, so rows may be missing", file.line);
    }
  }

  private void next(byte b) {
    if (Text.isLineBreak(b)) {
      line += b == '\n' ? 1 : 0;
      lineStart = true;
      inString = false;
      escaped = false;
      keep(b);
    } else if (inString) {
      inString = escaped || b != '"';
      escaped = !escaped && b == '\\';
      keep(b);
    } else if (Text.isSpace(b)) {
      keep(b);
    } else if (!lineStart || !isInBom(b)) {
      token(b);
      lineStart = false;
      previous = b;
    }
  }

  private static boolean isInBom(byte b) {
    return b == (byte) 0xEF || b == (byte) 0xBB || b == (byte) 0xBF;
  }

  private void token(byte b) {
    boolean opens = b == '{' || b == '[';
    if (startsValue(opens)) {
      flush();
    }
    if (b == '[' && length == 0 && !inArray) {
      inArray = true;
    } else if (inArray && depth == 0 && (b == ',' || b == ']')) {
      flush();
      inArray = b == ',';
    } else {
      depth = opens ? depth + 1 : b == '}' || b == ']' ? Math.max(0, depth - 1) : depth;
      inString = b == '"';
      keep(b);
    }
  }

  private boolean startsValue(boolean opens) {
    if (depth == 0) {
      return lineStart || (opens && previous == '}');
    }
    // Within a value a bracket follows one of these, so otherwise the line before was cut short.
    return opens && lineStart && previous != ',' && previous != ':' && previous != '[';
  }

  /** Keeps one byte more than a payload may have, so that the reader refuses the piece. */
  private void keep(byte b) {
    if (length == 0) {
      if (Text.isSpace(b)) {
        return;
      }
      pieceLine = line;
    }
    if (length <= Payload.MAX_BYTES) {
      if (length == piece.length) {
        piece = Arrays.copyOf(piece, length * 2);
      }
      piece[length++] = b;
    }
  }

  private void flush() {
    depth = 0;
    if (length == 0) {
      return;
    }
    byte[] payload = Arrays.copyOf(piece, length);
    length = 0;
    pieces.accept(payload, pieceLine);
  }
}
