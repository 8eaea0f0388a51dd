package io.rebate.core.format;

import static io.rebate.core.format.Fixtures.ALL;
import static io.rebate.core.format.Fixtures.NOW;
import static io.rebate.core.format.Fixtures.bytes;
import static io.rebate.core.format.Fixtures.network;
import static io.rebate.core.format.Fixtures.quoted;
import static io.rebate.core.format.Storable.assertPrintable;
import static io.rebate.core.format.Storable.assertStorable;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.rebate.core.format.Fixtures.Draft;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever the bytes: no stray exception, nothing unfit accepted, and verdicts that repeat. */
class GarbageTest {
  private static final List<String> ODD_VALUES =
      List.of(
          "null",
          "true",
          "''",
          "'--'",
          "0",
          "-1",
          "-0.0",
          "0.001",
          "1e400",
          "1e-2147483647",
          "0e2147483647",
          "9223372036854775807",
          "-9223372036854775808",
          "[]",
          "[[1],{}]",
          "{}",
          "{'code':5}",
          "'\\u0000'",
          "'\\udc00'",
          "'a\\nb'",
          "'{'",
          "'{\\'uid\\':\\'\\\\ud800\\'}'",
          "'0000-00-00 00:00:00'",
          "'9999-12-31 23:59:59'",
          "'-999999999-01-01T00:00:00+18:00'",
          quoted("长".repeat(86)),
          quoted("🧶".repeat(130)));
  private static final List<String> SHAPES =
      List.of(
          "%s",
          "[%s,7,'x',%<s]",
          "%s\n%<s\n",
          "{'code':0,'data':{'result':[%s,%<s],'hasMore':true}}",
          "%s\n{'error_response':{'code':7}}\n[[%<s]]");

  @Test
  void everyOddValueInEveryField() {
    for (Draft row : ALL) {
      for (String field : row.fields().keySet()) {
        for (String value : ODD_VALUES) {
          check(row.format(), bytes(row.with(field, value).toString()), field + " = " + value);
        }
      }
    }
  }

  @Test
  void mutatedPayloads() {
    int accepted = 0;
    for (int seed = 0; seed < 20_000; seed++) {
      Random random = new Random(seed);
      Draft row = pick(random, ALL);
      String json = pick(random, SHAPES).formatted(row);
      byte[] payload =
          bytes(
              random.nextInt(5) == 0 ? "{'result':" + quoted(json.replace('\n', ' ')) + "}" : json);
      for (int i = random.nextInt(4); i >= 0; i--) {
        payload = mutated(payload, random);
      }
      accepted += check(row.format(), payload, "seed " + seed);
    }
    assertThat(accepted).isGreaterThan(2_000);
  }

  @Test
  void binaryNoise() {
    for (int seed = 0; seed < 5_000; seed++) {
      Random random = new Random(seed);
      byte[] noise = new byte[random.nextInt(200)];
      random.nextBytes(noise);
      assertThat(check(pick(random, ALL).format(), noise, "seed " + seed)).isZero();
    }
  }

  private static byte[] mutated(byte[] bytes, Random random) {
    int from = random.nextInt(bytes.length + 1);
    int to = Math.min(bytes.length, from + random.nextInt(4));
    byte[] middle =
        switch (random.nextInt(4)) {
          case 0 -> new byte[] {(byte) random.nextInt()};
          case 1 -> new byte[] {(byte) "{}[]\",:\\\n-.e09".charAt(random.nextInt(14))};
          case 2 -> bytes(pick(random, ODD_VALUES));
          default -> new byte[0];
        };
    return Bytes.concat(
        Arrays.copyOf(bytes, from), middle, Arrays.copyOfRange(bytes, to, bytes.length));
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Returns how many rows were accepted. */
  static int check(Format format, byte[] payload, String what) {
    int accepted = 0;
    for (Object verdict : outcomes(format, payload, what)) {
      if (!(verdict instanceof Row row)) {
        continue;
      }
      List<?> alone = outcomes(format, row.bytes(), what);
      assertThat(alone).as(what).hasSize(1);
      if (row instanceof Row.Accepted good) {
        assertThat(alone.get(0)).as(what).isEqualTo(good);
        assertStorable(good.facts(), what);
        accepted++;
      } else {
        assertThat(alone.get(0)).as(what).isNotInstanceOf(Row.Accepted.class);
        assertPrintable(Fixtures.verdict(row), 1500, what);
      }
    }
    return accepted;
  }

  /** The rows, or the one failure. */
  private static List<?> outcomes(Format format, byte[] payload, String what) {
    try {
      return network(format).read(payload, NOW).rows();
    } catch (PayloadException e) {
      assertPrintable(e.getMessage(), 1500, what);
      return List.of(e);
    } catch (RuntimeException e) {
      throw new AssertionError(what, e);
    }
  }
}
