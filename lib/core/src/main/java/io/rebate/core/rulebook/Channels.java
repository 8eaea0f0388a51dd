package io.rebate.core.rulebook;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;

/**
 * Reads one group's channels. It counts over the whole document as it goes, since a short channel
 * takes a dozen times its bytes in memory.
 */
public final class Channels extends ValueDeserializer<List<String>> {
  /** Groups and channels together. */
  public static final int MOST = 200_000;

  @Override
  public List<String> deserialize(JsonParser json, DeserializationContext document) {
    if (!json.isExpectedStartArrayToken()) {
      throw DatabindException.from(json, "must be an array of channels");
    }
    int count = Objects.requireNonNullElse((Integer) document.getAttribute(Channels.class), 0) + 1;
    List<String> channels = new ArrayList<>();
    while (count <= MOST && json.nextToken() != JsonToken.END_ARRAY) {
      if (!json.currentToken().isScalarValue() || json.hasToken(JsonToken.VALUE_NULL)) {
        throw DatabindException.from(json, "must be an array of channels");
      }
      channels.add(document.readValue(json, String.class));
      count++;
    }
    if (count > MOST) {
      throw DatabindException.from(json, "there are over " + MOST + " groups and channels");
    }
    document.setAttribute(Channels.class, count);
    return channels;
  }

  @Override
  public List<String> getNullValue(DeserializationContext document) {
    throw DatabindException.from(document, "must be an array of channels");
  }
}
