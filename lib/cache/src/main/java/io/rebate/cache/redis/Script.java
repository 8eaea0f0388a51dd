package io.rebate.cache.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;

/** Lua that is called by its digest, and sent whole only to a server that lacks it. */
public final class Script {
  private final byte[] source;
  private final byte[] digest;

  @SuppressWarnings("deprecation") // Redis names scripts by SHA-1
  public Script(String source) {
    this.source = source.getBytes(UTF_8);
    this.digest = Hashing.sha1().hashBytes(this.source).toString().getBytes(UTF_8);
  }

  /** The keys must share a slot on a cluster. */
  public Call call(List<byte[]> keys, List<?> arguments) {
    return new Call(
        keys.getFirst(),
        command(Protocol.Command.EVALSHA, digest, keys, arguments),
        () -> command(Protocol.Command.EVAL, source, keys, arguments));
  }

  private static CommandArguments command(
      Protocol.Command verb, byte[] script, List<byte[]> keys, List<?> arguments) {
    return new CommandArguments(verb)
        .add(script)
        .add(keys.size())
        .addObjects(keys)
        .addObjects(arguments);
  }
}
