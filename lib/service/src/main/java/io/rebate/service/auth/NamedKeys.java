package io.rebate.service.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rebate.service.http.Problem;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The keys that operators have made. A thread reads them all every second, and a check looks only
 * at that copy: so it never waits, and no flood of unknown keys reaches the database.
 */
public final class NamedKeys implements Keys, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NamedKeys.class);
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String PREFIX = "rbk_";

  /** A node that is cut off for longer would go on honouring a key that has been revoked. */
  private static final Duration TRUSTED_FOR = Duration.ofSeconds(30);

  private final Supplier<List<Live>> source;
  private final InstantSource clock;
  private final ScheduledExecutorService reader =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("named-keys").setDaemon(true).build());
  private volatile Copy copy = new Copy(Map.of(), Instant.EPOCH);
  private boolean failing;

  /** A key that has not been revoked. */
  public record Live(String name, String role, String sha256) {}

  private record Copy(Map<String, Caller> byHash, Instant readAt) {}

  private NamedKeys(Supplier<List<Live>> source, InstantSource clock) {
    this.source = source;
    this.clock = clock;
  }

  public static NamedKeys follow(Supplier<List<Live>> source, InstantSource clock) {
    var keys = new NamedKeys(source, clock);
    var _ = keys.reader.scheduleWithFixedDelay(keys::refresh, 0, 1, TimeUnit.SECONDS);
    return keys;
  }

  public static String newKey() {
    byte[] secret = new byte[32];
    RANDOM.nextBytes(secret);
    return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
  }

  /** A key is 256 random bits, so a fast hash with no salt hides it. */
  public static String sha256(String key) {
    return Hashing.sha256().hashString(key, UTF_8).toString();
  }

  @Override
  public @Nullable Caller holderOf(String key) {
    if (!key.startsWith(PREFIX)) {
      return null;
    }
    Copy known = copy;
    if (known.readAt().plus(TRUSTED_FOR).isBefore(clock.instant())) {
      throw Problem.unavailable("Named keys cannot be checked while MySQL is away");
    }
    return known.byHash().get(sha256(key));
  }

  /** Reads the keys now. One read at a time, so that an older never replaces a newer. */
  public synchronized void refresh() {
    try {
      Instant readAt = clock.instant();
      Map<String, Caller> byHash = new HashMap<>();
      for (Live key : source.get()) {
        Role role = Role.valueOf(key.role().toUpperCase(Locale.ROOT));
        byHash.put(key.sha256(), new Caller(key.name(), role, 0));
      }
      copy = new Copy(byHash, readAt);
      failing = false;
    } catch (RuntimeException e) {
      if (!failing && !reader.isShutdown()) {
        LOG.warn("The named keys cannot be read: {}", Throwables.getRootCause(e).toString());
      }
      failing = true;
    }
  }

  @Override
  public void close() {
    reader.shutdownNow();
  }
}
