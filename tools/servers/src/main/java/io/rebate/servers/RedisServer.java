package io.rebate.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

/**
 * Redis, with the settings of {@code conf/redis.conf}. It saves nothing by itself, but starts from
 * the dump that a {@code SAVE} left.
 */
public final class RedisServer extends Server {
  private final String password;
  private final String extraSettings;

  public RedisServer(Path root, int port, String password) {
    this("redis", root, List.of(port), password, "");
  }

  RedisServer(String name, Path root, List<Integer> ports, String password, String extraSettings) {
    super(name, root, ports);
    this.password = password;
    this.extraSettings = extraSettings;
  }

  public String url() {
    return "redis://:" + password + "@" + address();
  }

  /** A new connection to just this server, which the caller closes. */
  public Jedis connect() {
    return new Jedis(
        new HostAndPort(Ports.HOST, port()),
        DefaultJedisClientConfig.builder().password(password).autoNegotiateProtocol(false).build());
  }

  @Override
  protected List<String> prepare() throws IOException {
    String settings =
        Files.readString(Home.conf("redis.conf"))
            + "\nport %d\nrequirepass %s\nmasterauth %s\n".formatted(port(), password, password)
            + extraSettings;
    Path file = Secrets.write(folder().resolve("redis.conf"), settings);
    return List.of(Program.REDIS.locate().toString(), file.toString());
  }

  @Override
  protected boolean answers() {
    try (Jedis redis = connect()) {
      return redis.ping().equals("PONG");
    }
  }
}
