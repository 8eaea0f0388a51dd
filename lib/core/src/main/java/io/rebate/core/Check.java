package io.rebate.core;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** For the constructors of what users write: request bodies, imports. A failure names the field. */
public final class Check {
  private Check() {}

  public static void range(String field, @Nullable Number value, long least, long most) {
    checkArgument(
        value != null && value.longValue() >= least && value.longValue() <= most,
        "%s must be a whole number from %s to %s",
        field,
        least,
        most);
  }

  /** Passes an absent id. */
  public static void id(String field, @Nullable String id, int maxBytes) {
    checkArgument(id == null || isId(id, maxBytes), "%s %s", field, idRule(maxBytes));
  }

  public static void requiredId(String field, @Nullable String id, int maxBytes) {
    checkArgument(id != null, "%s is required", field);
    id(field, id, maxBytes);
  }

  public static void text(String field, @Nullable String text) {
    checkArgument(text != null && isText(text), "%s must be text that is not blank", field);
  }

  /** An operator's reason for a change. */
  public static void reason(@Nullable String reason) {
    checkArgument(
        reason != null && isText(reason) && reason.codePoints().count() <= Limits.REASON_LENGTH,
        "reason must be text of 1 to %s characters",
        Limits.REASON_LENGTH);
  }

  public static boolean isId(String id, int maxBytes) {
    return isText(id)
        && id.getBytes(UTF_8).length <= maxBytes
        && id.chars().noneMatch(Character::isISOControl);
  }

  public static String idRule(int maxBytes) {
    return "must be text of 1 to " + maxBytes + " bytes, with no control character";
  }

  /** JSON can spell half a surrogate pair; UTF-8 cannot. */
  private static boolean isText(String text) {
    return !text.isBlank() && UTF_8.newEncoder().canEncode(text);
  }
}
