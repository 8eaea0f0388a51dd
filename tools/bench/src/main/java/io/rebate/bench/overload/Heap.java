package io.rebate.bench.overload;

import static com.google.common.base.Preconditions.checkState;

import io.rebate.bench.LiveHeap;
import io.rebate.bench.Result;
import io.rebate.cli.stack.Part;
import java.util.List;

/** A service's live heap: at rest after a first overload, during a longer one, and after that. */
final class Heap {
  /** Pools of buffers keep the size of their busiest moment. */
  private static final double SLACK_MEGABYTES = 16;

  private final long pid;
  private final double before;
  private volatile double during;

  Heap(long pid) {
    this.pid = pid;
    this.before = LiveHeap.megabytes(pid);
  }

  void underLoad() {
    during = LiveHeap.megabytes(pid);
  }

  List<Result> checkFlat(Part part) {
    double after = LiveHeap.megabytes(pid);
    checkState(
        after < before + SLACK_MEGABYTES, "%s grew from %s to %s MB", part.label(), before, after);
    return List.of(
        OverloadBench.result(part, "heap-before", "MB", before),
        OverloadBench.result(part, "heap-during", "MB", during),
        OverloadBench.result(part, "heap-after", "MB", after));
  }
}
