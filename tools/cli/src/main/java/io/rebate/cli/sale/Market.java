package io.rebate.cli.sale;

import io.rebate.cli.sale.Setup.Binding;
import io.rebate.cli.sale.Setup.Product;
import io.rebate.cli.sale.Setup.Rule;
import io.rebate.cli.sale.Setup.Rulebook;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** The users, channels, products and rules among which a sale's orders are placed. */
final class Market {
  static final long FIRST_USER = 10_086;
  static final Instant EVER = Instant.parse("2000-01-01T00:00:00Z");

  private static final int IDS_PER_SEED = 1_000_000;
  private static final List<String> TITLES =
      List.of(
          "加厚羊毛衫 男女同款 秋冬保暖圆领打底针织衫",
          "316不锈钢保温杯 500ml 大容量便携 \"闪购\"",
          "护眼台灯 💡 学生宿舍无频闪 三档调光",
          "云南小粒咖啡豆 中度烘焙 1kg 新鲜现烘",
          "儿童积木 1000粒 收纳桶装 3岁以上",
          "纯棉四件套 1.8m床 简约条纹 <新品>");

  final int seed;
  final Instant end;

  /** When the second rulebook, a timed rule and some bindings come into force. */
  final Instant turn;

  final List<Long> users = new ArrayList<>();

  /** Has a user of its own, who gets the orders that no member does. */
  final String ownedChannel;

  final String liveChannel;
  final String plainChannel;

  private final Map<Long, String> levels = new LinkedHashMap<>();
  private final List<Binding> bindings = new ArrayList<>();
  private final List<Product> catalogue = new ArrayList<>();

  Market(int seed, int userCount, Instant end, Random random) {
    this.seed = seed;
    this.end = end;
    turn = end.minus(Duration.ofDays(9));
    ownedChannel = Long.toString(id(seed, 700_000_000_001L));
    liveChannel = Long.toString(id(seed, 700_000_000_002L));
    plainChannel = Long.toString(id(seed, 700_000_000_003L));
    for (int i = 0; i < userCount; i++) {
      long user = id(seed, FIRST_USER + i);
      users.add(user);
      if (random.nextInt(3) == 0) {
        levels.put(user, random.nextBoolean() ? "vip" : "黄金");
      }
    }
    for (Source source : Source.values()) {
      for (long user : users) {
        Instant from = random.nextInt(6) == 0 ? turn : null;
        bindings.add(
            new Binding(source, source.personalTag(member(user)), user, from, bindsLate(user)));
      }
      String channelTag = source.channelTag(ownedChannel);
      if (channelTag != null) {
        bindings.add(new Binding(source, channelTag, users.get(1), null, false));
      }
      // The last product stays out of the catalogue.
      catalogue.addAll(products(source, seed).subList(0, TITLES.size() - 1));
    }
  }

  /** The id that the networks know a user by. */
  static long member(long user) {
    return user + 2_000_000_000L;
  }

  static boolean bindsLate(long user) {
    return user % 4 == 1;
  }

  static List<Product> products(Source source, int seed) {
    return IntStream.range(0, TITLES.size())
        .mapToObj(i ->
            new Product(
                source,
                itemId(seed, i),
                TITLES.get(i),
                "7" + i % 3,
                "1" + i % 4,
                1_990 + 3_733L * i,
                350 + 215 * i))
        .toList();
  }

  Setup setup() {
    return new Setup(
        users, levels, bindings, catalogue, List.of(rulebook(EVER, 0), rulebook(turn, 333)));
  }

  private Rulebook rulebook(Instant from, int extraBps) {
    Duration brief = Duration.ofSeconds(3);
    Duration usual = Duration.ofDays(15);
    String peakEnd = turn.plus(Duration.ofHours(12)).toString();
    List<Rule> rules =
        List.of(
            new Rule(
                "peak",
                Map.of("shopId", "71", "from", turn.toString(), "until", peakEnd),
                9_000,
                500L,
                brief),
            new Rule(
                "star-item",
                Map.of("network", "jd", "itemId", itemId(seed, 2)),
                10_000,
                null,
                Duration.ZERO),
            new Rule(
                "live",
                Map.of("channelGroup", "livestream", "categoryId", "10"),
                4_500 + extraBps,
                null,
                brief),
            new Rule("slow-returns", Map.of("categoryId", "13"), 7_000, 1_500L, usual),
            new Rule("vip", Map.of("level", "vip"), 8_000 + extraBps, null, Duration.ofSeconds(1)),
            new Rule("gold", Map.of("level", "黄金", "shopId", "72"), 7_500, null, brief),
            new Rule("default", Map.of(), 6_000 + extraBps, null, brief));
    return new Rulebook(from, rules, Map.of("livestream", List.of(liveChannel)));
  }

  private static String itemId(int seed, int index) {
    return Long.toString(id(seed, 8_888 + index));
  }

  private static long id(int seed, long first) {
    return first + (long) seed * IDS_PER_SEED;
  }
}
