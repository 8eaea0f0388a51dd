package io.rebate.service.auth;

import io.rebate.service.http.Problem;
import java.util.Locale;
import java.util.Set;

/**
 * Who sent a request.
 *
 * @param name the key's name, or "user": safe to log
 * @param userId the token's subject; 0 for a key
 */
public record Caller(String name, Role role, long userId) {
  /** Refuses with 403 unless the caller has one of the roles, or is an admin. */
  public void requireAny(Set<Role> roles) {
    if (role != Role.ADMIN && !roles.contains(role)) {
      throw new Problem(
          403,
          "forbidden",
          "The role %s may not make this call".formatted(role.name().toLowerCase(Locale.ROOT)));
    }
  }

  /** False only for an end user who is someone else. It does not check the role. */
  public boolean maySee(long ownerId) {
    return role != Role.USER || userId == ownerId;
  }

  /** Refuses with 403 unless {@link #maySee}. */
  public void requireMaySee(long ownerId) {
    if (!maySee(ownerId)) {
      throw new Problem(403, "forbidden", "The token is another user's");
    }
  }
}
