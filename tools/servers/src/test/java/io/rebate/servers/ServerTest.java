package io.rebate.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerTest {
  @TempDir Path root;

  @Test
  void aKilledJvmLeavesNoServerAndNoFolderEvenIfTheServerIsFrozen() throws IOException {
    List<String> command =
        List.of(
            ProcessHandle.current().info().command().orElseThrow(),
            "-cp",
            System.getProperty("java.class.path"),
            Owner.class.getName());
    Process owner = new ProcessBuilder(command).start();
    Path folder = Path.of(owner.errorReader(UTF_8).readLine());
    int port = Integer.parseInt(owner.errorReader(UTF_8).readLine());
    assertThat(Ports.isFree(port)).isFalse();

    owner.destroyForcibly();

    await().until(() -> Ports.isFree(port) && !Files.exists(folder));
  }

  @Test
  void aBusyPortIsNamed() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var redis = new RedisServer(root, taken.getLocalPort(), "secret");

      assertThatThrownBy(redis::start)
          .hasMessage("port %d, which redis needs, is in use", taken.getLocalPort());
    }
  }

  @Test
  void aServerThatWillNotStartIsNamedWithTheEndOfItsLog() {
    var redis =
        new RedisServer("redis", root, List.of(Ports.free(1)), "secret", "no-such-option 1");

    assertThatThrownBy(redis::start)
        .hasMessageContaining("redis did not start (exit code 1)")
        .hasMessageContaining("no-such-option");
  }

  /** Starts a server, and waits to be killed. */
  static final class Owner {
    public static void main(String[] args) throws InterruptedException {
      RedisServer redis = TestServers.newRedis();
      redis.freeze();
      System.err.println(redis.folder() + "\n" + redis.port());
      Thread.sleep(60_000);
    }
  }
}
