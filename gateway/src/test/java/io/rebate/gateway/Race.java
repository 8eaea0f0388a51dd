package io.rebate.gateway;

import com.google.common.util.concurrent.Futures;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Calls that all start at one moment. */
final class Race {
  private Race() {}

  static <T> List<T> run(int runners, IntFunction<T> call) {
    ExecutorService threads = Executors.newFixedThreadPool(runners);
    var start = new CyclicBarrier(runners);
    try {
      return IntStream.range(0, runners)
          .mapToObj(i ->
              threads.submit(() -> {
                start.await();
                return call.apply(i);
              }))
          .toList()
          .stream()
          .map(Futures::getUnchecked)
          .toList();
    } finally {
      threads.shutdownNow();
    }
  }
}
