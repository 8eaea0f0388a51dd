package io.rebate.cache;

import io.rebate.cache.redis.Script;

/**
 * All the Lua. A lease lives in the key that it guards, as a Hash with no version, so one delete
 * takes both. In each script {@code ARGV[1]} is the caller's epoch.
 */
final class Scripts {
  /** A ZSet keeps its epoch and version in its lowest member. */
  private static final String HELD =
      """
      local function held(key)
        local kind = redis.call('TYPE', key).ok
        if kind == 'hash' then
          return unpack(redis.call('HMGET', key, 'epoch', 'version', 'lease', 'refreshAt'))
        elseif kind == 'zset' then
          return string.match(redis.call('ZRANGE', key, 0, 0)[1], '^(%S+) (%d+)')
        end
      end
      """;

  /** Grants a lease, unless this epoch has one, or an entry that is new enough. */
  static final Script LEASE =
      script(
          """
          local token, millis, leastVersion = ARGV[2], ARGV[3], tonumber(ARGV[4])
          local epoch, version = held(KEYS[1])
          if epoch == ARGV[1] and (not version or tonumber(version) >= leastVersion) then
            return 0
          end
          redis.call('DEL', KEYS[1])
          redis.call('HSET', KEYS[1], 'epoch', ARGV[1], 'lease', token)
          return redis.call('PEXPIRE', KEYS[1], millis)
          """);

  /** Grants a lease beside an entry that is due, which is then not due until the lease ends. */
  static final Script LEASE_REFRESH =
      script(
          """
          local token, now, leaseEnd = ARGV[2], tonumber(ARGV[3]), ARGV[4]
          local epoch, _, _, refreshAt = held(KEYS[1])
          if epoch ~= ARGV[1] or not refreshAt or tonumber(refreshAt) > now then
            return 0
          end
          redis.call('HSET', KEYS[1], 'lease', token, 'refreshAt', leaseEnd)
          return 1
          """);

  /** Writes an entry, only for the lease's holder, and never over a newer version. */
  static final Script FILL =
      script(
          """
          local token, millis, newVersion, write = ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5]
          local epoch, version, lease = held(KEYS[1])
          if epoch ~= ARGV[1] or lease ~= token or (version and tonumber(version) > newVersion) then
            return 0
          end
          redis.call('DEL', KEYS[1])
          redis.call(write, KEYS[1], unpack(ARGV, 6))
          return redis.call('PEXPIRE', KEYS[1], millis)
          """);

  /** Gives up the holder's lease. An entry beside it stays. */
  static final Script RELEASE =
      script(
          """
          local epoch, version, lease = held(KEYS[1])
          if epoch == ARGV[1] and lease == ARGV[2] and not version then
            return redis.call('DEL', KEYS[1])
          end
          return 0
          """);

  /** Deletes each of this epoch's entries that is older than the version given for its key. */
  static final Script DELETE_OLDER =
      script(
          """
          local deleted = 0
          for i, key in ipairs(KEYS) do
            local epoch, version = held(key)
            if epoch == ARGV[1] and version and tonumber(version) < tonumber(ARGV[i + 1]) then
              deleted = deleted + redis.call('UNLINK', key)
            end
          end
          return deleted
          """);

  private Scripts() {}

  private static Script script(String body) {
    return new Script(HELD + body);
  }
}
