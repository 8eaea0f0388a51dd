package io.rebate.service.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class NamedKeysTest {
  @Test
  void aCheckReadsNothingAndAnOldCopyIsNotTrusted() {
    String key = NamedKeys.newKey();
    var now = new AtomicReference<>(Instant.parse("2026-11-11T00:00:00Z"));
    var away = new AtomicBoolean();
    Set<Thread> readers = ConcurrentHashMap.newKeySet();
    Supplier<List<NamedKeys.Live>> source =
        () -> {
          readers.add(Thread.currentThread());
          if (away.get()) {
            throw new IllegalStateException("away");
          }
          return List.of(new NamedKeys.Live("till", "finance", NamedKeys.sha256(key)));
        };
    try (var keys = NamedKeys.follow(source, now::get)) {
      keys.refresh();
      away.set(true);
      keys.refresh();
      readers.clear();

      now.set(now.get().plusSeconds(30));
      assertThat(keys.holderOf(key)).isEqualTo(new Caller("till", Role.FINANCE, 0));
      assertThat(keys.holderOf(NamedKeys.newKey())).isNull();
      now.set(now.get().plusSeconds(1));
      assertThatThrownBy(() -> keys.holderOf(key)).hasMessageContaining("MySQL is away");
      assertThat(keys.holderOf("a.users.token")).isNull();
      assertThat(readers).doesNotContain(Thread.currentThread());

      away.set(false);
      keys.refresh();
      assertThat(keys.holderOf(key)).isNotNull();
    }
  }
}
