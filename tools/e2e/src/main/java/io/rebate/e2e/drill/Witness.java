package io.rebate.e2e.drill;

import com.google.common.base.Joiner;
import io.rebate.store.sql.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jdbi.v3.core.Jdbi;

/**
 * Learns every committed change to what the readers read, from MySQL itself. Triggers copy each
 * change to a table of the drill's, within the product's transaction, and the witness empties that
 * table. So it misses no version, and sees none that was rolled back. It has SQL of its own so that
 * it shares no mistake with the product.
 */
final class Witness {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  /** An order shows by its id, and in its owner's list. */
  private static final String ORDER =
      """
      IF NEW.status IS NOT NULL THEN
        SET @value = CONCAT_WS(' ', IFNULL(NEW.user_id, 'null'), IF(NEW.settled, 'settled', NEW.status),
          IF(NEW.disputed, 'true', 'false'), NEW.paid_fen, NEW.rebate_fen);
        $NOTE (CONCAT('/v1/orders/', NEW.network, '/', NEW.order_id), '', 0, NEW.version, @value);
        IF NEW.user_id IS NOT NULL THEN
          $NOTE (CONCAT($USER, 'orders'), NEW.order_id, NEW.created_at, NEW.version, @value);
        END IF;
      END IF;
      """;

  private static final String ACCOUNT =
      """
      $NOTE (CONCAT($USER, 'balance'), '', 0, NEW.version,
        CONCAT_WS(' ', NEW.pending_fen, NEW.available_fen, NEW.frozen_fen, NEW.withdrawn_fen));
      """;

  private static final String ENTRY =
      """
      $NOTE (CONCAT($USER, 'ledger'), NEW.id, NEW.id, 1,
        CONCAT_WS(' ', NEW.amount_fen, NEW.available_after_fen));
      """;

  private static final String WITHDRAWAL =
      "$NOTE (CONCAT($USER, 'withdrawals'), NEW.id, NEW.id, FIELD(NEW.status, '%s'), NEW.amount_fen);"
          .formatted(String.join("', '", Reading.WITHDRAWAL_STATUSES));

  private final Jdbi jdbi;

  /** One item of a view, as a transaction left it. See {@link Reading} for the words. */
  record Change(String view, String item, long position, Reading.Shown shown) {}

  Witness(Rig rig, long lastWatchedUser) {
    jdbi = rig.ownSchema(TIMEOUT).jdbi();
    execute(
        """
        CREATE TABLE changes (id BIGINT AUTO_INCREMENT PRIMARY KEY, path VARBINARY(200), item VARBINARY(64),
          position BIGINT, version BIGINT, value VARBINARY(200))
        """);
    String watched =
        "NEW.user_id IS NULL OR NEW.user_id NOT BETWEEN %d AND %d"
            .formatted(lastWatchedUser + 1, Expected.FIRST_STAND_IN - 1);
    Map.of("orders", ORDER, "accounts", ACCOUNT, "ledger", ENTRY, "withdrawals", WITHDRAWAL)
        .forEach((table, template) -> {
          String body =
              template
                  .replace(
                      "$NOTE",
                      "INSERT INTO drill.changes (path, item, position, version, value) VALUES")
                  .replace("$USER", "'/v1/users/', NEW.user_id, '/'");
          for (String event : List.of("INSERT", "UPDATE")) {
            execute(
                "CREATE TRIGGER rebate.witness_%1$s_%2$s AFTER %2$s ON rebate.%1$s FOR EACH ROW IF %3$s THEN %4$s END IF"
                    .formatted(table, event, watched, body));
          }
        });
  }

  /** Hands over all that is committed and not yet taken; some of it again, after a failure. */
  void take(Consumer<List<Change>> taker) {
    jdbi.useHandle(sql -> {
      List<Long> ids = new ArrayList<>();
      taker.accept(
          sql.select("SELECT * FROM changes ORDER BY id")
              .map(
                  Row.as(row -> {
                    ids.add(row.number("id"));
                    return new Change(
                        row.text("path"),
                        row.text("item"),
                        row.number("position"),
                        new Reading.Shown(row.number("version"), row.text("value")));
                  }))
              .list());
      if (!ids.isEmpty()) {
        // A scan would wait for the rows of transactions that are still open.
        sql.execute(
            "DELETE changes FROM changes FORCE INDEX (PRIMARY) WHERE id IN ("
                + Joiner.on(',').join(ids)
                + ")");
      }
    });
  }

  private void execute(String statement) {
    jdbi.useHandle(sql -> sql.execute(statement));
  }
}
