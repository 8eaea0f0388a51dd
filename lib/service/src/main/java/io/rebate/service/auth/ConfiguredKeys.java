package io.rebate.service.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rebate.service.settings.Settings;
import io.rebate.service.settings.SettingsException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys in the settings, compared in a time that says nothing of how near a guess was. */
final class ConfiguredKeys implements Keys {
  private static final class Key {
    final byte[] secret;
    final Caller holder;

    Key(String secret, Caller holder) {
      this.secret = secret.getBytes(UTF_8);
      this.holder = holder;
    }
  }

  private final List<Key> keys = new ArrayList<>();

  ConfiguredKeys(Settings.Secrets secrets) {
    add(
        "admin",
        Role.ADMIN,
        secrets.adminKey().orElseThrow(() -> SettingsException.missing("admin.key")));
    secrets.appKey().ifPresent(key -> add("app", Role.APP, key));
    secrets.ingestKey().ifPresent(key -> add("ingest", Role.INGEST, key));
  }

  private void add(String name, Role role, String secret) {
    if (!secret.matches("\\p{Graph}{16,}")) {
      throw SettingsException.wrong(
          name + ".key", "must be at least 16 ASCII characters, with no spaces");
    }
    Caller other = holderOf(secret);
    if (other != null) {
      throw SettingsException.wrong(name + ".key", "must differ from " + other.name() + ".key");
    }
    keys.add(new Key(secret, new Caller(name, role, 0)));
  }

  @Override
  public @Nullable Caller holderOf(String key) {
    byte[] offered = key.getBytes(UTF_8);
    for (Key known : keys) {
      if (MessageDigest.isEqual(known.secret, offered)) {
        return known.holder;
      }
    }
    return null;
  }
}
