package io.rebate.core.message;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A span of time in which every delete reached these Redis primaries. An entry counts only in the
 * epoch that it was written in, so beginning a new one empties Redis at no cost.
 *
 * @param primaries each as its run id and replication id; none while Redis is out of use
 */
public record Epoch(String id, Set<String> primaries) {
  public static final Epoch WITHOUT_REDIS = new Epoch("none", Set.of());

  public Epoch {
    requireNonNull(id, "an epoch needs its id");
    requireNonNull(primaries, "an epoch needs its primaries");
  }

  public static Epoch begin(Set<String> primaries) {
    return new Epoch(Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), 36), primaries);
  }

  public boolean usesRedis() {
    return !primaries.isEmpty();
  }
}
