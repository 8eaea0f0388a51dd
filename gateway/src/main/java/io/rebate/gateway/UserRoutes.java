package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkArgument;

import io.rebate.core.Check;
import io.rebate.core.Limits;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.store.desk.Users;
import io.rebate.store.desk.Users.Profile;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A user's level, and whether the user is blocked. */
record UserRoutes(Desk desk) implements Routes {
  private static final String PATH = "/v1/users/{user}";

  record View(String userId, @Nullable String level, boolean blocked) {}

  /**
   * What is absent stays as it is, so that a new level never lifts a block.
   *
   * @param level a node, because a JSON null clears the level
   */
  record Edit(@Nullable Long userId, @Nullable JsonNode level, @Nullable Boolean blocked) {
    Edit {
      if (level != null && !level.isNull()) {
        checkArgument(level.isString() || level.isIntegralNumber(), "level must be text or null");
        Check.id("level", level.asString(), Limits.ID_BYTES);
      }
    }

    Profile applyTo(Profile before) {
      return new Profile(
          level == null ? before.level() : level.asString(null),
          blocked == null ? before.blocked() : blocked);
    }
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get(PATH, Set.of(Role.APP, Role.SUPPORT), this::get),
        Route.put(PATH, Set.of(Role.APP), this::put));
  }

  private Reply get(Call call) {
    long userId = call.number("user");
    return reply(userId, desk.read(sql -> Users.find(sql, userId)));
  }

  private Reply put(Call call) {
    long userId = call.number("user");
    Edit edit = call.read(Edit.class);
    Call.repeatsPath("userId", edit.userId(), userId);
    return reply(
        userId,
        desk.write(tx -> {
          Profile edited = Users.update(tx, userId, edit::applyTo);
          call.log(tx, "user.edit", "user:" + userId, edited);
          return edited;
        }));
  }

  private static Reply reply(long userId, Profile profile) {
    return Reply.ok(new View(Long.toString(userId), profile.level(), profile.blocked()));
  }
}
