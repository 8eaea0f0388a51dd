package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkArgument;

import io.rebate.core.Check;
import io.rebate.core.Limits;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.NamedKeys;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Problem;
import io.rebate.store.desk.KeyTable;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Makes, lists and revokes named keys. A change holds on this gateway before it is answered. */
record KeyRoutes(Desk desk, NamedKeys keys) implements Routes {
  /** The log calls the settings' keys and users' tokens so. */
  private static final Set<String> RESERVED = Set.of("admin", "app", "ingest", "user");

  record Request(String name, Role role) {
    Request {
      Check.requiredId("name", name, Limits.ID_BYTES);
      checkArgument(
          name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}._@-]*"),
          "name must be letters and digits, with . _ @ or - among them");
      checkArgument(
          role != null && role != Role.USER, "role must be admin, app, ingest, support or finance");
    }
  }

  /** The only time that the key is shown. */
  record Made(String name, String role, String key, Instant createdAt) {}

  record View(String name, String role, Instant createdAt, @Nullable Instant revokedAt) {}

  static NamedKeys follow(Jdbi jdbi) {
    return NamedKeys.follow(
        () ->
            jdbi.withHandle(KeyTable::live).stream()
                .map(key -> new NamedKeys.Live(key.name(), key.role(), key.sha256()))
                .toList(),
        Clock.systemUTC());
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/keys", Set.of(), this::list),
        Route.post("/v1/keys", Set.of(), this::create),
        Route.delete("/v1/keys/{name}", Set.of(), this::revoke),
        Route.get(
            "/v1/me",
            Set.of(Role.APP, Role.INGEST, Role.SUPPORT, Role.FINANCE),
            call -> Reply.ok(Map.of("name", call.caller().name(), "role", call.caller().role()))));
  }

  private Reply list(Call call) {
    Paging paging = call.paging();
    String after = paging.after(name -> name, "");
    return Reply.ok(
        paging
            .page(
                desk.read(sql -> KeyTable.list(sql, after, paging.limit() + 1)), KeyTable.Key::name)
            .map(key -> new View(key.name(), key.role(), key.createdAt(), key.revokedAt())));
  }

  private Reply create(Call call) {
    Request request = call.read(Request.class);
    String name = request.name();
    String role = request.role().name().toLowerCase(Locale.ROOT);
    String secret = NamedKeys.newKey();
    Instant createdAt =
        desk.write(tx -> {
          if (RESERVED.contains(name) || KeyTable.find(tx.sql(), name).isPresent()) {
            throw new Problem(409, "name_taken", "A key has or had the name " + name);
          }
          if (KeyTable.live(tx.sql()).size() >= KeyTable.MOST_LIVE) {
            throw new Problem(
                409, "too_many_keys", KeyTable.MOST_LIVE + " keys are live; revoke one first");
          }
          KeyTable.add(tx, new KeyTable.Key(name, role, NamedKeys.sha256(secret), tx.now(), null));
          call.log(tx, "key.create", "key:" + name, Map.of("role", role));
          return tx.now();
        });
    keys.refresh();
    return Reply.json(201, new Made(name, role, secret, createdAt));
  }

  private Reply revoke(Call call) {
    String name = call.id("name", Limits.ID_BYTES);
    boolean known =
        desk.write(tx -> {
          if (KeyTable.revoke(tx, name)) {
            call.log(tx, "key.revoke", "key:" + name, Map.of());
          }
          return KeyTable.find(tx.sql(), name).isPresent();
        });
    if (!known) {
      throw Problem.notFound("No named key is called so");
    }
    keys.refresh();
    return Reply.noContent();
  }
}
