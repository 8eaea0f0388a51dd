package io.rebate.writer;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import io.rebate.core.Json;
import io.rebate.core.message.Mark;
import io.rebate.store.outbox.WriterTerm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/** What the active cache-writer does during one term. Each step may be repeated after a failure. */
final class Shift {
  private static final int IDS_PER_PAGE = 500;

  /** The term is renewed between reads, and a row may name 10,000 orders. */
  private static final int ROWS_PER_READ = 4;

  private static final int REMEMBERED_IDS = 100_000;

  private final WriterTerm term;
  private final Evictor evictor;
  private final Feed feed;
  private final long renewEveryNanos;
  private long renewedAtNanos = System.nanoTime();

  /** Each invalidation comes twice, from Kafka and from the outbox, in either order. */
  private final Set<Long> applied =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder().maximumSize(REMEMBERED_IDS).<Long, Boolean>build().asMap());

  Shift(WriterTerm term, Duration length, Evictor evictor, Feed feed) {
    this.term = term;
    this.evictor = evictor;
    this.feed = feed;
    this.renewEveryNanos = length.toNanos() / 3;
    evictor.inherit(term);
  }

  /** The fast way. A record that is not an invalidation is left to the sweep, which has its row. */
  int applyNews(Iterable<ConsumerRecord<byte[], byte[]>> records) {
    List<Long> ids = new ArrayList<>();
    List<byte[]> news = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      long id = record.value() == null ? 0 : idOf(record.value());
      if (id != 0 && !applied.contains(id)) {
        ids.add(id);
        news.add(record.value());
      }
    }
    evictor.apply(term, news);
    applied.addAll(ids);
    return ids.size();
  }

  /** The guarantee: applies and removes the whole outbox, then marks. Returns the rows applied. */
  int sweep() {
    renewIfDue();
    evictor.reviewEpoch(term);
    long startedAtMillis = System.currentTimeMillis();
    int swept = 0;
    List<Long> page = term.outboxIds(Long.MIN_VALUE, IDS_PER_PAGE);
    while (!page.isEmpty()) {
      List<Long> left = page.stream().filter(id -> !applied.contains(id)).toList();
      for (List<Long> ids : Lists.partition(left, ROWS_PER_READ)) {
        evictor.apply(term, term.invalidations(ids));
        applied.addAll(ids);
        renewIfDue();
      }
      term.remove(page);
      swept += left.size();
      page = page.size() < IDS_PER_PAGE ? List.of() : term.outboxIds(page.getLast(), IDS_PER_PAGE);
    }
    // Asked after the scan: a successor may have emptied the outbox, under another epoch.
    if (!term.isLatest()) {
      throw new Deposed();
    }
    evictor.caughtUp();
    feed.mark(new Mark(startedAtMillis, evictor.epoch()));
    return swept;
  }

  void end() {
    term.end();
  }

  private void renewIfDue() {
    long now = System.nanoTime();
    if (now - renewedAtNanos > renewEveryNanos) {
      if (!term.renew()) {
        throw new Deposed();
      }
      renewedAtNanos = now;
    }
  }

  /** Reads no further than the id, which comes first; 0 if there is none. */
  private static long idOf(byte[] invalidation) {
    try (JsonParser json = Json.MAPPER.createParser(invalidation)) {
      json.nextToken();
      return "id".equals(json.nextName()) ? json.nextLongValue(0) : 0;
    } catch (JacksonException _) {
      return 0;
    }
  }
}
