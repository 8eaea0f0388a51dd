package io.rebate.core.rulebook;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Reads one group's channels. It counts over the whole document as it goes, since a short channel
 * takes a dozen times its bytes in memory.
 */
public final class Channels extends JsonDeserializer<List<String>> {
  /** Groups and channels together. */
  public static final int MOST = 200_000;

  @Override
  public List<String> deserialize(JsonParser json, DeserializationContext document)
      throws IOException {
    if (!json.isExpectedStartArrayToken()) {
      throw JsonMappingException.from(json, "must be an array of channels");
    }
    int count = Objects.requireNonNullElse((Integer) document.getAttribute(Channels.class), 0) + 1;
    List<String> channels = new ArrayList<>();
    while (count <= MOST && json.nextToken() != JsonToken.END_ARRAY) {
      if (!json.currentToken().isScalarValue() || json.hasToken(JsonToken.VALUE_NULL)) {
        throw JsonMappingException.from(json, "must be an array of channels");
      }
      channels.add(document.readValue(json, String.class));
      count++;
    }
    if (count > MOST) {
      throw JsonMappingException.from(json, "there are over " + MOST + " groups and channels");
    }
    document.setAttribute(Channels.class, count);
    return channels;
  }

  @Override
  public List<String> getNullValue(DeserializationContext document) throws JsonMappingException {
    throw JsonMappingException.from(document, "must be an array of channels");
  }
}
