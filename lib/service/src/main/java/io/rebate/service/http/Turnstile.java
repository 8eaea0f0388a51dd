package io.rebate.service.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Lets a connection's requests through one at a time, and only while the client takes its answers.
 * Vert.x would answer every pipelined request into memory, so a few kilobytes from a client that
 * never reads could cost gigabytes.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write or close that fails ends the connection.
final class Turnstile extends ChannelDuplexHandler {
  static final int MOST_WAITING = 32;

  /** A client that reads slowly gets its patience again so many times. */
  private static final int MOST_EXTENSIONS = 9;

  private final Duration patience;
  private final Queue<Object> held = new ArrayDeque<>(0);
  private int waitingRequests;
  private boolean answering;
  private @Nullable Future<?> deadline;

  Turnstile(Duration patience) {
    this.patience = patience;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object part) {
    if (held.isEmpty() && mayPass(context, part)) {
      pass(context, part);
    } else if (!context.channel().isActive()) {
      ReferenceCountUtil.release(part);
    } else {
      held.add(part);
      context.channel().config().setAutoRead(false);
      if (part instanceof HttpRequest && ++waitingRequests > MOST_WAITING) {
        context.close();
      }
    }
  }

  @Override
  public void write(ChannelHandlerContext context, Object part, ChannelPromise written) {
    boolean interim = part instanceof HttpResponse head && head.status().code() < 200;
    context.write(part, written);
    if (part instanceof LastHttpContent && !interim) {
      answering = false;
      passHeldSoon(context);
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    cancelDeadline();
    if (context.channel().isWritable()) {
      passHeldSoon(context);
    } else {
      closeIfStalled(context, MOST_EXTENSIONS);
    }
    context.fireChannelWritabilityChanged();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    cancelDeadline();
    held.forEach(ReferenceCountUtil::release);
    held.clear();
  }

  private boolean mayPass(ChannelHandlerContext context, Object part) {
    return !(part instanceof HttpRequest) || (!answering && context.channel().isWritable());
  }

  private void pass(ChannelHandlerContext context, Object part) {
    answering |= part instanceof HttpRequest;
    context.fireChannelRead(part);
  }

  /** Not at once: Vert.x is in the middle of the last answer. */
  private void passHeldSoon(ChannelHandlerContext context) {
    if (!held.isEmpty()) {
      context.executor().execute(() -> passHeld(context));
    }
  }

  private void passHeld(ChannelHandlerContext context) {
    while (!held.isEmpty() && mayPass(context, held.element())) {
      Object part = held.remove();
      waitingRequests -= part instanceof HttpRequest ? 1 : 0;
      pass(context, part);
    }
    context.fireChannelReadComplete();
    if (held.isEmpty()) {
      context.channel().config().setAutoRead(true);
    }
  }

  private void closeIfStalled(ChannelHandlerContext context, int extensions) {
    long before = unsent(context);
    Runnable check =
        () -> {
          if (extensions > 0 && unsent(context) < before) {
            closeIfStalled(context, extensions - 1);
          } else {
            context.close();
          }
        };
    deadline = context.executor().schedule(check, patience.toMillis(), MILLISECONDS);
  }

  /** Netty counts a buffer as pending until the last of it has gone. */
  private static long unsent(ChannelHandlerContext context) {
    ChannelOutboundBuffer out = context.channel().unsafe().outboundBuffer();
    return out == null ? 0 : out.totalPendingWriteBytes() - out.currentProgress();
  }

  private void cancelDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
      deadline = null;
    }
  }
}
