package io.rebate.core;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.google.common.collect.Comparators;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** Rebate's own JSON: lower-case enums, RFC 3339 times, and no fraction quietly cut off. */
public final class Json {
  public static final JsonMapper MAPPER =
      JsonMapper.builder()
          .addModule(strictValues())
          .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_IGNORED_PROPERTIES)
          .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          // Imports store a hash of these bytes, so emoji stay escaped.
          .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .withCoercionConfigDefaults(config ->
              config
                  .setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail)
                  .setCoercion(CoercionInputShape.Float, CoercionAction.Fail))
          .build();

  private static final Instant FIRST_TIME = Instant.parse("0000-01-01T00:00:00Z");
  private static final Instant LAST_TIME = Instant.parse("9999-12-31T23:59:59.999Z");

  private Json() {}

  public static byte[] bytes(Object value) {
    return MAPPER.writeValueAsBytes(value);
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
    } catch (JacksonException e) {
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
  private static final class KnownFieldsOnly extends ValueDeserializerModifier {
    @Override
    public BeanDeserializerBuilder updateBuilder(
        DeserializationConfig config,
        BeanDescription.Supplier type,
        BeanDeserializerBuilder builder) {
      if (!type.getClassAnnotations().has(JsonIgnoreProperties.class)) {
        builder.getProperties().forEachRemaining(field -> builder.addIncludable(field.getName()));
      }
      return builder;
    }
  }

  /** A hold that was written as P15D reads back so, and not as PT360H. */
  private static final class InDays extends ValueSerializer<Duration> {
    @Override
    public void serialize(Duration value, JsonGenerator out, SerializationContext unused) {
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

  private static <T> ValueDeserializer<T> text(Function<String, T> parse, String expected) {
    return new ValueDeserializer<>() {
      @Override
      public T deserialize(JsonParser parser, DeserializationContext context) {
        try {
          return parse.apply(parser.getString());
        } catch (DateTimeException | NumberFormatException _) {
          throw DatabindException.from(parser, "must be " + expected);
        }
      }
    };
  }
}
