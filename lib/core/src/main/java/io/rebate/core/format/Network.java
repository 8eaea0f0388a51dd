package io.rebate.core.format;

import io.rebate.core.Limits;
import java.io.Serializable;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A source of orders. Its name is safe in a topic's name, a Redis key and a URL. */
public record Network(String name, Format format) implements Serializable {
  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_-]*");

  public Network {
    if (name.length() > Limits.NETWORK_BYTES || !NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a network's name is 1 to %d lower-case letters, digits, '-' and '_', not %s"
              .formatted(Limits.NETWORK_BYTES, Text.quoted(name)));
    }
  }

  /**
   * Reads a row, an array, JSON Lines or the network's pages. All refusing happens here: what is
   * accepted can't fail later for its content.
   *
   * @param bytes kept by the rows, so not to be changed afterwards
   * @param receivedAt what the rows' times are judged against: the Kafka record's own time
   */
  public Payload read(byte @Nullable [] bytes, Instant receivedAt) throws PayloadException {
    return new PayloadReader(this, receivedAt).read(bytes == null ? new byte[0] : bytes);
  }
}
