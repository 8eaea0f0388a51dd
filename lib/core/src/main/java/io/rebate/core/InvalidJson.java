package io.rebate.core;

import com.google.common.base.Throwables;
import com.google.common.primitives.Primitives;
import java.util.Collection;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.PropertyBindingException;

/** A document that can't be taken, in words for whoever wrote it: {@code rules[2].hold: ...}. */
public final class InvalidJson extends IllegalArgumentException {
  /** The parser's advice on its own settings, which a sender can't use. */
  private static final Pattern ADVICE =
      Pattern.compile(
          " \\((start marker|for \\w+ starting|not recognized as).*|: enable `.*|, from `[^`]*`");

  private final boolean malformed;

  public InvalidJson(String message) {
    this(message, false);
  }

  private InvalidJson(String message, boolean malformed) {
    super(message);
    this.malformed = malformed;
  }

  /** Whether it is not JSON at all, rather than JSON with a wrong value. */
  public boolean malformed() {
    return malformed;
  }

  public static String withoutAdvice(String parserMessage) {
    return ADVICE.matcher(parserMessage).replaceAll("");
  }

  static InvalidJson of(JacksonException failure) {
    Throwable cause = Throwables.getRootCause(failure);
    String path = path(failure);
    if (cause instanceof InputCoercionException) {
      return new InvalidJson(path + "is too large");
    }
    if (cause instanceof StreamReadException) {
      return new InvalidJson("not JSON: " + message(cause), true);
    }
    if (cause instanceof PropertyBindingException unknown) {
      return new InvalidJson(path + "is not one of " + unknown.getKnownPropertyIds());
    }
    if (cause instanceof MismatchedInputException wrong && wrong.getTargetType() != null) {
      return new InvalidJson(path + "must be " + describe(Primitives.wrap(wrong.getTargetType())));
    }
    return new InvalidJson(path + message(cause));
  }

  private static String message(Throwable cause) {
    return cause instanceof JacksonException json
        ? withoutAdvice(json.getOriginalMessage())
        : String.valueOf(cause.getMessage());
  }

  private static String describe(Class<?> type) {
    if (type == Long.class || type == Integer.class) {
      return "a whole number";
    }
    if (type == Boolean.class) {
      return "true or false";
    }
    if (type == String.class) {
      return "text";
    }
    if (type.isEnum()) {
      return "one of " + Json.MAPPER.valueToTree(type.getEnumConstants());
    }
    return type.isArray() || Collection.class.isAssignableFrom(type) ? "an array" : "one object";
  }

  private static String path(JacksonException failure) {
    StringBuilder path = new StringBuilder();
    for (JacksonException.Reference step : failure.getPath()) {
      if (step.getPropertyName() == null) {
        path.append('[').append(step.getIndex()).append(']');
      } else {
        path.append(path.isEmpty() ? "" : ".").append(step.getPropertyName());
      }
    }
    return path.isEmpty() ? "" : path + ": ";
  }
}
