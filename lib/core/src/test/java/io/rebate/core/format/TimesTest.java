package io.rebate.core.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TimesTest {
  private static final List<String> FRACTIONS =
      List.of("", "", ".5", ".012", ".999999999", ".0123456789");
  private static final List<String> ZONES =
      List.of("", "Z", "z", "+08:00", "-03:30", "-00:00", "+18:00", "+0800", "+08");
  private static final String SLIPS = "0123456789 T:-+.Z٣";

  @Test
  void theUsualShapesGiveWhatTheFormatterGives() {
    Random random = new Random(3);
    int taken = 0;
    for (int i = 0; i < 20_000; i++) {
      var text =
          new StringBuilder(Instant.ofEpochSecond(random.nextLong(-1L << 33, 1L << 33)).toString());
      text.setLength(19);
      text.setCharAt(10, random.nextBoolean() ? 'T' : ' ');
      text.append(FRACTIONS.get(random.nextInt(FRACTIONS.size())))
          .append(ZONES.get(random.nextInt(ZONES.size())));
      if (random.nextBoolean()) {
        text.setCharAt(random.nextInt(text.length()), SLIPS.charAt(random.nextInt(SLIPS.length())));
      }
      Optional<Instant> expected = read(Times::parseAnyShape, text.toString());

      assertThat(read(Times::parse, text.toString())).as("%s", text).isEqualTo(expected);
      taken += expected.isPresent() ? 1 : 0;
    }
    assertThat(taken).isBetween(8_000, 14_000);
  }

  private static Optional<Instant> read(Function<String, Instant> parser, String text) {
    try {
      return Optional.of(parser.apply(text));
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }
}
