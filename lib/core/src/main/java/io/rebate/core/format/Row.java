package io.rebate.core.format;

import io.rebate.core.order.Facts;
import java.nio.ByteBuffer;

/** One event and the verdict on it. Its bytes, read alone, get the same verdict. */
public sealed interface Row {
  /** The row's part of the payload, not copied. */
  ByteBuffer source();

  /** A copy of the row as it was sent. */
  default byte[] bytes() {
    byte[] bytes = new byte[source().remaining()];
    source().get(source().position(), bytes);
    return bytes;
  }

  /** A copy of the row with spaces for its line breaks, to be sent on among JSON Lines. */
  default byte[] jsonLine() {
    byte[] bytes = bytes();
    for (int i = 0; i < bytes.length; i++) {
      if (Text.isLineBreak(bytes[i])) {
        bytes[i] = ' ';
      }
    }
    return bytes;
  }

  /** An order's snapshot or a refund, fit to be booked. */
  record Accepted(Facts facts, ByteBuffer source) implements Row {}

  /** The reason names the field and the cause, in one printable line of under 500 characters. */
  record Refused(String reason, ByteBuffer source) implements Row {}
}
