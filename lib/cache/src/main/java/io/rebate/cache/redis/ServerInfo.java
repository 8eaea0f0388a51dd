package io.rebate.cache.redis;

import java.util.HashMap;
import java.util.Map;

/**
 * What a server says of itself.
 *
 * @param identity changes with a restart and with a promotion: whenever a write may have been lost
 */
record ServerInfo(String identity, boolean isCluster, boolean isServingPrimary) {
  static ServerInfo parse(String info) {
    Map<String, String> fields = new HashMap<>();
    info.lines()
        .map(line -> line.split(":", 2))
        .filter(field -> field.length == 2)
        .forEach(field -> fields.put(field[0], field[1]));
    if (!fields.containsKey("run_id") || !fields.containsKey("master_replid")) {
      throw new RedisAway("INFO names no run_id or master_replid, so a restart would go unseen");
    }
    return new ServerInfo(
        fields.get("run_id") + "/" + fields.get("master_replid"),
        "cluster".equals(fields.get("redis_mode")),
        "master".equals(fields.get("role")) && "0".equals(fields.get("loading")));
  }
}
