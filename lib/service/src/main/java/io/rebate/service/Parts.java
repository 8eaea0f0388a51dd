package io.rebate.service;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a service has started, to be closed last first: also when its start fails half way. */
public final class Parts implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Parts.class);

  private final Deque<AutoCloseable> started = new ConcurrentLinkedDeque<>();

  private Parts() {}

  public static <S> S assemble(Function<Parts, S> service) {
    var parts = new Parts();
    try {
      return service.apply(parts);
    } catch (RuntimeException e) {
      parts.close();
      throw e;
    }
  }

  public <P extends AutoCloseable> P add(P part) {
    started.push(part);
    return part;
  }

  public void onClose(Runnable action) {
    started.push(action::run);
  }

  @Override
  public void close() {
    for (AutoCloseable part = started.poll(); part != null; part = started.poll()) {
      try {
        part.close();
      } catch (Exception e) {
        LOG.warn("A part did not close cleanly", e);
      }
    }
  }
}
