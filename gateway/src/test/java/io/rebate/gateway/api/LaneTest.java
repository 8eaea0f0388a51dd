package io.rebate.gateway.api;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import io.rebate.service.settings.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LaneTest {
  private volatile Duration now = Duration.ZERO;
  private final Ticker clock =
      new Ticker() {
        @Override
        public long read() {
          return now.toNanos();
        }
      };

  @Test
  void workThatHasWaitedOverFiveSecondsIsRefused() {
    try (var lane = new Lane("test", 1, Settings.of(Map.of()).gateway(), clock)) {
      var started = new CompletableFuture<Void>();
      var blocked = new CompletableFuture<Reply>();
      var _ =
          lane.enter()
              .run(
                  false,
                  () -> {
                    started.complete(null);
                    return completedFuture(blocked.join());
                  });
      started.join();
      var tooOld = lane.enter().run(false, () -> completedFuture(null)).toCompletableFuture();
      now = Duration.ofMillis(1);
      var inTime = lane.enter().run(false, () -> completedFuture(null)).toCompletableFuture();

      now = Duration.ofMillis(5001);
      blocked.complete(null);

      assertThatThrownBy(tooOld::join).hasMessageContaining("Too much work");
      assertThat(inTime).succeedsWithin(Duration.ofSeconds(20));
    }
  }
}
