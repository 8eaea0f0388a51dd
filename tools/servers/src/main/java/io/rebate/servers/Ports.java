package io.rebate.servers;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** TCP ports on loopback. */
public final class Ports {
  public static final String HOST = "127.0.0.1";

  // Below the ports of outgoing connections, so none of those takes a stopped server's port.
  private static final int FIRST = 10_000;
  private static final int END = 32_000;

  private static int next = ThreadLocalRandom.current().nextInt(FIRST, END);

  private Ports() {}

  /** The first of {@code count} free ports in a row, which this JVM has not handed out before. */
  public static synchronized int free(int count) {
    for (int tried = 0; tried < END - FIRST; tried += count) {
      int first = next + count > END ? FIRST : next;
      next = first + count;
      if (IntStream.range(first, next).allMatch(Ports::isFree)) {
        return first;
      }
    }
    throw new ServerException("found no " + count + " free ports in a row");
  }

  static boolean isFree(int port) {
    try (var socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddresses.forString(HOST), port));
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  static void connect(int port) throws IOException {
    try (var socket = new Socket()) {
      socket.connect(new InetSocketAddress(InetAddresses.forString(HOST), port), 1000);
    }
  }
}
