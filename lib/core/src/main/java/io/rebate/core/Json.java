package io.rebate.core;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.collect.Comparators;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;

/** Rebate's own JSON: lower-case enums, RFC 3339 times, and no fraction quietly cut off. */
public final class Json {
  public static final JsonMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .addModule(strictValues())
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_IGNORED_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .withCoercionConfigDefaults(
              config ->
                  config
                      .setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Float, CoercionAction.Fail))
          .build();

  private static final Instant FIRST_TIME = Instant.parse("0000-01-01T00:00:00Z");
  private static final Instant LAST_TIME = Instant.parse("9999-12-31T23:59:59.999Z");

  private Json() {}

  public static byte[] bytes(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads a document that a user wrote. Unknown fields are refused, and so is whatever a record's
   * constructor refuses.
   *
   * @throws InvalidJson with the field and the cause
   */
  public static <T> T read(byte[] json, Class<T> type) {
    try {
      T value = MAPPER.readValue(json, type);
      if (value == null) {
        throw new InvalidJson("the document is null");
      }
      return value;
    } catch (IOException e) {
      throw InvalidJson.of(e);
    }
  }

  /** Jackson would read a hold of {@code 15} as 15 seconds, and a cap of "null" as no cap. */
  private static SimpleModule strictValues() {
    return new SimpleModule("strict-values")
        .setDeserializerModifier(new KnownFieldsOnly())
        .addDeserializer(Long.class, text(Long::valueOf, "a whole number"))
        .addDeserializer(Integer.class, text(Integer::valueOf, "a whole number"))
        .addSerializer(Duration.class, new InDays())
        .addDeserializer(Duration.class, text(Duration::parse, "an ISO 8601 duration such as P15D"))
        .addDeserializer(
            Instant.class, text(Json::time, "an RFC 3339 time such as 2026-11-11T00:00:00+08:00"));
  }

  /**
   * Refuses an unknown field at its name. Jackson would first hold its value in memory, at many
   * times its bytes.
   */
  private static final class KnownFieldsOnly extends BeanDeserializerModifier {
    @Override
    public BeanDeserializerBuilder updateBuilder(
        DeserializationConfig config, BeanDescription type, BeanDeserializerBuilder builder) {
      if (!type.getClassAnnotations().has(JsonIgnoreProperties.class)) {
        builder.getProperties().forEachRemaining(field -> builder.addIncludable(field.getName()));
      }
      return builder;
    }
  }

  /** A hold that was written as P15D reads back so, and not as PT360H. */
  private static final class InDays extends JsonSerializer<Duration> {
    @Override
    public void serialize(Duration value, JsonGenerator out, SerializerProvider unused)
        throws IOException {
      long days = value.toDays();
      out.writeString(
          days > 0 && value.minusDays(days).isZero() ? "P" + days + "D" : value.toString());
    }
  }

  private static Instant time(String text) {
    if (text.startsWith("+") || text.startsWith("-")) {
      throw new DateTimeException("a year has four digits");
    }
    // Times are written in UTC, where an offset must not push the year out of four digits: a stored
    // rulebook that cannot be read again would stop all booking.
    Instant time = Instant.parse(text).truncatedTo(ChronoUnit.MILLIS);
    return Comparators.max(FIRST_TIME, Comparators.min(time, LAST_TIME));
  }

  private static <T> JsonDeserializer<T> text(Function<String, T> parse, String expected) {
    return new JsonDeserializer<>() {
      @Override
      public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        try {
          return parse.apply(parser.getText());
        } catch (DateTimeException | NumberFormatException e) {
          throw JsonMappingException.from(parser, "must be " + expected);
        }
      }
    };
  }
}
