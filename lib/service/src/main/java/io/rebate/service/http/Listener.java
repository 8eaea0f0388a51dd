package io.rebate.service.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.rebate.service.settings.Settings;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An HTTP/1.1 server on its own event loops, with bounds on connections and slow clients. */
public final class Listener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Listener.class);

  /** Vert.x gives servers that ask for the same negative port one free port to share. */
  private static final int ANY_SHARED_PORT = -1;

  private final Settings.Http settings;
  private final Vertx vertx;
  private final Semaphore connections;
  private final List<HttpServer> servers = new CopyOnWriteArrayList<>();

  /**
   * The threads that serve.
   *
   * @param ioUring whether they use io_uring where the system offers it
   */
  public record Loops(int count, boolean ioUring) {
    public static Loops of(int count) {
      return new Loops(count, false);
    }
  }

  private Listener(Settings.Http settings, Loops loops) {
    this.settings = settings;
    this.connections = new Semaphore(settings.maxConnections());
    this.vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(loops.count())
                .setPreferNativeTransport(loops.ioUring())
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    if (loops.ioUring()) {
      LOG.info("io_uring is {}", vertx.isNativeTransportEnabled() ? "in use" : "not available");
    }
  }

  /**
   * Returns once it listens.
   *
   * @param port 0 for any free one
   * @param handlers called on each event loop for that loop's handler, which may be a router, and
   *     may throw a {@link Problem}
   */
  public static Listener start(
      Settings.Http settings,
      int port,
      Loops loops,
      Function<Vertx, Handler<HttpServerRequest>> handlers) {
    var listener = new Listener(settings, loops);
    Supplier<Deployable> loop =
        () -> context -> listener.listen(port, handlers.apply(context.owner()));
    try {
      await(
          listener.vertx.deployVerticle(loop, new DeploymentOptions().setInstances(loops.count())));
    } catch (CompletionException e) {
      await(listener.vertx.close());
      throw new IllegalStateException(
          "Cannot listen on %s:%s: %s".formatted(settings.host(), port, e.getCause()), e);
    }
    return listener;
  }

  public int port() {
    return servers.getFirst().actualPort();
  }

  /** Takes no new connection, and lets the requests in progress end. */
  @Override
  public void close() {
    long drainMillis = settings.drainTimeout().toMillis();
    await(Future.join(servers.stream().map(s -> s.shutdown(drainMillis, MILLISECONDS)).toList()));
    await(vertx.close());
  }

  private Future<HttpServer> listen(int port, Handler<HttpServerRequest> handler) {
    var options =
        new HttpServerOptions()
            .setHttp2ClearTextEnabled(false)
            // Else each request passes a handler that looks for WebSocket extensions.
            .setPerFrameWebSocketCompressionSupported(false)
            .setPerMessageWebSocketCompressionSupported(false)
            .setAcceptBacklog(4096)
            .setIdleTimeoutUnit(MILLISECONDS)
            .setIdleTimeout(Math.toIntExact(settings.idleTimeout().toMillis()));
    HttpServer server = vertx.createHttpServer(options);
    servers.add(server);
    return server
        .connectionHandler(this::admit)
        .exceptionHandler(failure -> LOG.debug("A connection failed", failure))
        .invalidRequestHandler(Listener::refuseUnreadable)
        .requestHandler(request -> answer(request, handler))
        .listen(port == 0 ? ANY_SHARED_PORT : port, settings.host());
  }

  /** The default allocator's queues are shared between threads, and cost more. */
  public static void usePooledBuffers(HttpConnection connection) {
    ((ConnectionBase) connection).channel().config().setAllocator(PooledByteBufAllocator.DEFAULT);
  }

  private void admit(HttpConnection connection) {
    connection.exceptionHandler(failure -> LOG.debug("A connection failed", failure));
    if (connections.tryAcquire()) {
      connection.closeHandler(closed -> connections.release());
      usePooledBuffers(connection);
      // Vert.x has no setting for these two, so they go in between its decoder and itself.
      ChannelHandlerContext vertxHandler = ((ConnectionBase) connection).channelHandlerContext();
      vertxHandler
          .pipeline()
          .addBefore(vertxHandler.name(), "deadlines", new Deadlines(settings))
          .addBefore(vertxHandler.name(), "turnstile", new Turnstile(settings.bodyTimeout()));
    } else {
      connection.close();
    }
  }

  private static void answer(HttpServerRequest request, Handler<HttpServerRequest> handler) {
    try {
      handler.handle(request);
    } catch (RuntimeException e) {
      Problem.of(e).send(request);
    }
  }

  private static void refuseUnreadable(HttpServerRequest request) {
    Throwable cause = request.decoderResult().cause();
    if (cause instanceof TooLongHttpLineException) {
      new Problem(414, "uri_too_long", "The request line is over 4 KiB").send(request);
    } else if (cause instanceof TooLongHttpHeaderException) {
      new Problem(431, "headers_too_large", "The headers are over 8 KiB").send(request);
    } else {
      new Problem(400, "malformed_request", "The request is not HTTP/1.1").send(request);
    }
    request.connection().close();
  }

  private static void await(Future<?> future) {
    future.toCompletionStage().toCompletableFuture().join();
  }
}
