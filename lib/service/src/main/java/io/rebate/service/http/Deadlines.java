package io.rebate.service.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.rebate.service.settings.Settings;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Ends a connection whose request arrives too slowly: each dripped byte would put off the idle
 * timeout. A request that comes in one read, as nearly all do, costs no timer.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write or close that fails ends the connection.
final class Deadlines extends ChannelDuplexHandler {
  private final Settings.Http settings;
  private boolean inBody;
  private boolean decodedInThisRead;
  private int unanswered;
  private @Nullable Future<?> deadline;

  Deadlines(Settings.Http settings) {
    this.settings = settings;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object part) {
    decodedInThisRead = true;
    if (part instanceof HttpRequest) {
      inBody = true;
      unanswered++;
      cancel();
    }
    if (part instanceof LastHttpContent) {
      inBody = false;
      cancel();
    }
    context.fireChannelRead(part);
  }

  /** Between requests, a read that decodes to nothing has brought the start of the next one. */
  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (deadline == null && (inBody || !decodedInThisRead)) {
      Duration limit = inBody ? settings.bodyTimeout() : settings.headerTimeout();
      deadline =
          context.executor().schedule(() -> expire(context, limit), limit.toMillis(), MILLISECONDS);
    }
    decodedInThisRead = false;
    context.fireChannelReadComplete();
  }

  @Override
  public void write(ChannelHandlerContext context, Object part, ChannelPromise written) {
    if (part instanceof HttpResponse head && head.status().code() >= 200) {
      unanswered--;
    }
    context.write(part, written);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    cancel();
  }

  /** Says why, unless that could be taken for another request's answer. */
  private void expire(ChannelHandlerContext context, Duration limit) {
    if (unanswered == (inBody ? 1 : 0)) {
      Problem late =
          inBody
              ? new Problem(408, "body_timeout", "The body did not arrive in " + limit)
              : new Problem(408, "header_timeout", "The headers did not arrive in " + limit);
      context.writeAndFlush(late.asLastWord());
    }
    context.close();
  }

  private void cancel() {
    if (deadline != null) {
      deadline.cancel(false);
      deadline = null;
    }
  }
}
