package io.rebate.cache.redis;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;

/** A command, and the key that says which primary it goes to. */
public final class Call {
  final byte[] key;
  final CommandArguments command;
  final @Nullable Supplier<CommandArguments> withScriptSource;

  Call(
      byte[] key, CommandArguments command, @Nullable Supplier<CommandArguments> withScriptSource) {
    this.key = key;
    this.command = command;
    this.withScriptSource = withScriptSource;
  }

  /** The first argument is a key. */
  public static Call of(Protocol.Command verb, List<byte[]> arguments) {
    var command = new CommandArguments(verb);
    arguments.forEach(command::add);
    return new Call(arguments.getFirst(), command, null);
  }
}
