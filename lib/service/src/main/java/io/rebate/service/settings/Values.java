package io.rebate.service.settings;

import com.google.common.primitives.Ints;
import io.rebate.core.format.Networks;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import org.eclipse.microprofile.config.spi.Converter;

/** What a setting's text may be. Public, because the mapping's generated class names them. */
public final class Values {
  private Values() {}

  /** A port to listen on; 0 takes any free one. */
  public static final class Port implements Converter<Integer> {
    @Override
    public Integer convert(String text) {
      return wholeNumber(text, 0, 65_535);
    }
  }

  /** As in {@code taobao,douyin=native}. */
  public static final class NetworkList implements Converter<Networks> {
    @Override
    public Networks convert(String text) {
      return Networks.parse(text);
    }
  }

  /** The start of a name that Kafka accepts. */
  public static final class TopicPrefix implements Converter<String> {
    @Override
    public String convert(String text) {
      if (!text.matches("[A-Za-z0-9._-]{1,100}")) {
        throw new IllegalArgumentException("must be 1 to 100 letters, digits, '.', '_' or '-'");
      }
      return text;
    }
  }

  static int wholeNumber(String text, int least, int most) {
    Integer number = Ints.tryParse(text);
    if (number == null || number < least || number > most) {
      throw new IllegalArgumentException(
          "must be a whole number from %s to %s".formatted(least, most));
    }
    return number;
  }

  static Duration duration(String text) {
    Duration duration;
    try {
      duration = Duration.parse(text);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("must be an ISO 8601 duration, such as PT10S", e);
    }
    if (duration.compareTo(Duration.ofMillis(1)) < 0) {
      throw new IllegalArgumentException("must be at least a millisecond");
    }
    return duration;
  }

  /** The library's own reads a misspelt "true" as false. */
  static boolean truth(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("must be true or false");
    }
    return Boolean.parseBoolean(text);
  }
}
