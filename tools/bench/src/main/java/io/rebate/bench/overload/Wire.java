package io.rebate.bench.overload;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Locale;
import java.util.Optional;

/**
 * One connection, with one call at a time. A client library's pool of thousands would take more of
 * the shared cores than the service that it is to overload.
 */
final class Wire {
  private static final String LENGTH = "content-length: ";

  int number;
  double sentAt;

  private final SocketChannel channel;
  private final SelectionKey key;
  private final ByteBuffer received = ByteBuffer.allocate(2048);
  private ByteBuffer unsent = ByteBuffer.allocate(0);

  private Wire(InetSocketAddress service, Selector selector) throws IOException {
    channel = SocketChannel.open(service);
    key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
  }

  static Wire open(InetSocketAddress service, Selector selector) throws IOException {
    var wire = new Wire(service, selector);
    wire.key.attach(wire);
    return wire;
  }

  void send(byte[] request) throws IOException {
    unsent = ByteBuffer.wrap(request);
    write();
  }

  /** Goes on with the call, and gives the whole answer in lower case once it is there. */
  Optional<String> proceed() throws IOException {
    if (unsent.hasRemaining()) {
      write();
    }
    // A refusal may come before the body has been sent.
    checkState(channel.read(received) >= 0, "the service closed a connection");
    String answer =
        new String(received.array(), 0, received.position(), ISO_8859_1).toLowerCase(Locale.ROOT);
    int headEnd = answer.indexOf("\r\n\r\n");
    if (headEnd < 0 || unsent.hasRemaining()) {
      return Optional.empty();
    }
    int at = answer.indexOf(LENGTH) + LENGTH.length();
    if (answer.length()
        < headEnd + 4 + Integer.parseInt(answer, at, answer.indexOf('\r', at), 10)) {
      return Optional.empty();
    }
    received.clear();
    return Optional.of(answer);
  }

  private void write() throws IOException {
    channel.write(unsent);
    key.interestOps(SelectionKey.OP_READ | (unsent.hasRemaining() ? SelectionKey.OP_WRITE : 0));
  }
}
