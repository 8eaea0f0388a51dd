package io.rebate.e2e.drill;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.FormatMethod;
import io.rebate.cli.stack.Part;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One kind of trouble.
 *
 * @param strikes the parts that it stops or disturbs
 * @param needs the parts that must work, or it would find nothing to bite
 */
record Fault(String name, Set<Part> strikes, Set<Part> needs, Action action) {
  /** What orders pass through on their way into the books. */
  static final ImmutableSet<Part> BOOKING =
      Sets.immutableEnumSet(Part.GATEWAY, Part.KAFKA, Part.FLINK, Part.MYSQL);

  static final ImmutableList<Fault> ALL =
      Stream.of(
              ProcessFaults.all(),
              RedisFaults.all(),
              ConnectionFaults.all(),
              FlinkFaults.all(),
              RaceFaults.all())
          .flatMap(List::stream)
          .collect(toImmutableList());

  /** Causes the fault, and returns when what it took away is back. */
  interface Action {
    Outcome inflict(Scene scene, Random random) throws Exception;
  }

  /**
   * What a fault did.
   *
   * @param bit whether the evidence shows that it really happened to the product
   * @param backNanos since when nothing has kept the system from recovering
   */
  record Outcome(boolean bit, String evidence, long backNanos) {
    @FormatMethod
    static Outcome backNow(boolean bit, String evidence, Object... figures) {
      return new Outcome(bit, String.format(Locale.ROOT, evidence, figures), System.nanoTime());
    }
  }

  boolean canOverlap(Fault other) {
    return Collections.disjoint(strikes, Sets.union(other.strikes, other.needs))
        && Collections.disjoint(other.strikes, needs);
  }

  /** Always past the 2 s of a mark, and at times past the services' timeouts of 10 s. */
  static Duration outage(Random random) {
    return Duration.ofMillis(random.nextInt(6) == 0 ? 12_000 : random.nextInt(3_000, 6_000));
  }
}
