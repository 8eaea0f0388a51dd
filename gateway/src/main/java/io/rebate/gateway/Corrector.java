package io.rebate.gateway;

import com.google.common.base.Stopwatch;
import io.rebate.store.correction.Correction;
import io.rebate.store.correction.CorrectionTable;
import io.rebate.store.correction.Corrections;
import java.time.Duration;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries corrections on: for a moment while their caller waits, then in the background. */
final class Corrector {
  private static final Logger LOG = LoggerFactory.getLogger(Corrector.class);
  private static final Duration WHILE_THE_CALLER_WAITS = Duration.ofMillis(500);
  private static final int PER_ROUND = 20;

  private final Desk desk;
  private final Corrections corrections;

  Corrector(Desk desk) {
    this.desk = desk;
    this.corrections = new Corrections(desk.books());
  }

  Corrections corrections() {
    return corrections;
  }

  /** It never throws: the correction is stored, and a caller told otherwise would start another. */
  Correction hurry(Correction started) {
    Stopwatch spent = Stopwatch.createStarted();
    Correction correction = started;
    try {
      long examined = -1;
      while (correction.status() == Correction.Status.RUNNING
          && correction.examined() > examined
          && spent.elapsed().compareTo(WHILE_THE_CALLER_WAITS) < 0) {
        examined = correction.examined();
        correction = advance(started.id());
      }
    } catch (JdbiException e) {
      LOG.warn("Correction {} is left to the background: {}", started.id(), e.toString());
    }
    return correction;
  }

  /** Ends those that are large, or were cut off by a crash. They take turns. */
  void finishAll() {
    Turns.untilDone(() -> desk.read(sql -> CorrectionTable.ready(sql, PER_ROUND)), this::advance);
  }

  private Correction advance(long id) {
    return desk.write(tx -> corrections.advance(tx, id));
  }
}
