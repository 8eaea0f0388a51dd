package io.rebate.e2e.drill;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One connection through a {@link Relay}. MySQL's protocol is one request, then its answer, so what
 * a side says after the other has spoken starts with a packet's header, and no more than one
 * statement or result is ever buffered here.
 */
final class Link {
  private static final int HEADER_BYTES = 4;
  private static final int OPENING_BYTES = 24;
  private static final int OK = 0;
  private static final int ERROR = 0xFF;
  private static final int ER_LOCK_DEADLOCK = 1213;
  private static final Pattern WRITE = Pattern.compile("(?i)insert|update");
  private static final Pattern END = Pattern.compile("(?i)(commit|rollback)$");

  /** What shows that a fault has bitten. */
  enum Event {
    DEADLOCK_VICTIM,
    COMMIT_UNANSWERED,
    COMMIT_SWALLOWED
  }

  /**
   * Some bytes from the client.
   *
   * @param followsWrite whether its transaction has written, and so holds locks
   */
  record Request(Buffer bytes, boolean isCommit, boolean followsWrite) {
    boolean commitsWrites() {
      return isCommit && followsWrite;
    }

    boolean mentions(String text) {
      return bytes.toString(ISO_8859_1).contains(text);
    }
  }

  private final NetSocket client;
  private final NetSocket server;
  private final BiConsumer<Link, Request> inspector;
  private final Consumer<Event> events;
  private boolean clientsTurn;
  private boolean written;
  private boolean committing;
  private boolean silent;
  private int commitsLeft = Integer.MAX_VALUE;
  private boolean losesAnswer;

  Link(
      NetSocket client,
      NetSocket server,
      BiConsumer<Link, Request> inspector,
      Consumer<Event> events) {
    this.client = client;
    this.server = server;
    this.inspector = inspector;
    this.events = events;
  }

  void open(Runnable onEnd) {
    client
        .handler(this::request)
        .exceptionHandler(reset -> {})
        .closeHandler(_ -> closeOther(server));
    server
        .handler(this::answer)
        .exceptionHandler(reset -> {})
        .closeHandler(_ -> {
          closeOther(client);
          onEnd.run();
        });
  }

  /** Both ends see the connection close. */
  void cut() {
    silent = true;
    client.close();
    server.close();
  }

  /** Nothing passes any more, not even that one end has closed: a pulled cable. */
  void silence() {
    silent = true;
  }

  /** One more commit passes, and the one after it meets silence. */
  void silenceAfterNextCommit() {
    commitsLeft = 1;
  }

  /** MySQL gets the next commit, and the connection is cut in place of the answer. */
  void loseAnswer() {
    losesAnswer = true;
  }

  void holdAnswers() {
    server.pause();
  }

  void releaseAnswers() {
    server.resume();
  }

  private void request(Buffer bytes) {
    if (silent) {
      return;
    }
    String opening =
        clientsTurn
            ? bytes.getString(0, Math.min(OPENING_BYTES, bytes.length()), ISO_8859_1.name())
            : "";
    clientsTurn = false;
    Matcher end = END.matcher(opening);
    boolean ends = bytes.length() < OPENING_BYTES && end.find();
    committing = ends && end.group().equalsIgnoreCase("commit");
    inspector.accept(this, new Request(bytes, committing, written));
    written = !ends && (written || WRITE.matcher(opening).find());
    if (committing && commitsLeft-- == 0) {
      events.accept(Event.COMMIT_SWALLOWED);
      silence();
    }
    if (!silent) {
      server.write(bytes);
    }
  }

  private void answer(Buffer bytes) {
    if (silent) {
      return;
    }
    int kind =
        !clientsTurn && bytes.length() > HEADER_BYTES + 2
            ? bytes.getUnsignedByte(HEADER_BYTES)
            : -1;
    clientsTurn = true;
    if (kind == ERROR && bytes.getUnsignedShortLE(HEADER_BYTES + 1) == ER_LOCK_DEADLOCK) {
      events.accept(Event.DEADLOCK_VICTIM);
    }
    if (losesAnswer && committing) {
      if (kind == OK) {
        events.accept(Event.COMMIT_UNANSWERED);
      }
      cut();
      return;
    }
    client.write(bytes);
  }

  private void closeOther(NetSocket other) {
    if (!silent) {
      other.close();
    }
  }
}
