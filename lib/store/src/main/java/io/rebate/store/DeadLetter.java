package io.rebate.store;

import io.rebate.core.Limits;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;

/**
 * A refused row on its way into MySQL.
 *
 * @param truncated whether only the start of the payload is kept
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record DeadLetter(
    String network, Origin origin, String reason, byte[] payload, boolean truncated) {

  /** A row that is read again, as after a restart, makes no second letter. */
  public static final String INSERT =
      "INSERT INTO dead_letters (network, topic, topic_partition, topic_offset, row_index,"
          + " received_at, reason, payload, truncated) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
          + " ON DUPLICATE KEY UPDATE id = id";

  /** The row's place in Kafka, and its record's time in milliseconds. */
  public record Origin(String topic, int partition, long offset, int row, long timestamp) {}

  public static DeadLetter of(String network, Origin origin, String reason, byte[] payload) {
    boolean truncated = payload.length > Limits.DEAD_LETTER_BYTES;
    byte[] kept = truncated ? Arrays.copyOf(payload, Limits.DEAD_LETTER_BYTES) : payload;
    return new DeadLetter(network, origin, reason, kept, truncated);
  }

  public void bind(PreparedStatement insert) throws SQLException {
    insert.setString(1, network);
    insert.setString(2, origin.topic());
    insert.setInt(3, origin.partition());
    insert.setLong(4, origin.offset());
    insert.setInt(5, origin.row());
    insert.setLong(6, origin.timestamp());
    insert.setString(7, reason);
    insert.setBytes(8, payload);
    insert.setBoolean(9, truncated);
  }
}
