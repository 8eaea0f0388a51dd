package io.rebate.store.desk;

import io.rebate.store.booking.Transaction;
import io.rebate.store.sql.Row;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What the app has said of its users. One that it never named has no level, and is not blocked. */
public final class Users {
  private static final String BY_ID = "SELECT level, blocked FROM users WHERE user_id = ?";

  /** The level is what rules match on. */
  public record Profile(@Nullable String level, boolean blocked) {}

  private Users() {}

  public static Profile find(Handle sql, long userId) {
    return sql.select(BY_ID, userId)
        .map(Row.as(row -> new Profile(row.textOrNull("level"), row.flag("blocked"))))
        .findOne()
        .orElse(new Profile(null, false));
  }

  /** Changes a profile under its row's lock, so that two edits of different fields both hold. */
  public static Profile update(Transaction transaction, long userId, UnaryOperator<Profile> edit) {
    Handle sql = transaction.sql();
    sql.execute(
        "INSERT INTO users (user_id) VALUES (?) ON DUPLICATE KEY UPDATE user_id = user_id", userId);
    Profile edited = edit.apply(find(sql, userId));
    sql.execute(
        "UPDATE users SET level = ?, blocked = ? WHERE user_id = ?",
        edited.level(),
        edited.blocked(),
        userId);
    return edited;
  }
}
