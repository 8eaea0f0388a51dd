package io.rebate.query.tier;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.rebate.core.rulebook.RuleIndex;
import io.rebate.service.http.Problem;
import io.rebate.store.booking.Rulebooks;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** The newest rulebook, whole. The feed announces a new version, and a slow poll backs it up. */
@SuppressWarnings("FutureReturnValueIgnored") // refresh does not throw
public final class CurrentRules implements AutoCloseable {
  private static final long RETRY_MILLIS = 250;
  private static final long POLL_MILLIS = 10_000;

  private final GuardedMySql mysql;
  private final Rulebooks rulebooks = new Rulebooks();
  private final ScheduledExecutorService loader =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "rulebook"));
  private volatile @Nullable RuleIndex rules;
  private volatile boolean wanted = true;

  public CurrentRules(GuardedMySql mysql) {
    this.mysql = mysql;
    loader.scheduleWithFixedDelay(this::refreshIfWanted, 0, RETRY_MILLIS, MILLISECONDS);
    loader.scheduleWithFixedDelay(this::changed, POLL_MILLIS, POLL_MILLIS, MILLISECONDS);
  }

  public boolean isLoaded() {
    return rules != null;
  }

  public RuleIndex get() {
    RuleIndex loaded = rules;
    if (loaded == null) {
      throw Problem.unavailable("The rulebook is not loaded yet");
    }
    return loaded;
  }

  void changed() {
    wanted = true;
    loader.execute(this::refreshIfWanted);
  }

  @Override
  public void close() {
    loader.shutdownNow();
  }

  private void refreshIfWanted() {
    if (!wanted) {
      return;
    }
    wanted = false;
    try {
      rules =
          mysql
              .read("rulebook", "rulebook", s -> rulebooks.index(s, Rulebooks.newest(s).number()))
              .join();
    } catch (CompletionException _) {
      wanted = true;
    }
  }
}
