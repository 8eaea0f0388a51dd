package io.rebate.core.format;

import com.google.common.primitives.Longs;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** What one layer around the rows says of success and paging, in any network's or relay's words. */
final class Envelope {
  private static final Set<String> SUCCESS_CODES = Set.of("", "0", "0.0", "200", "200.0");

  private boolean recognised;
  private boolean failed;
  private String code = "";
  private String subCode = "";
  private final Set<String> messages = new LinkedHashSet<>();
  private @Nullable String cursor;
  private @Nullable Boolean hasMore;
  private @Nullable Long total;

  /** Takes the parser's current value if it is one of an envelope's. */
  boolean take(String field, JsonParser parser) {
    if (field.equals("error_response") && !parser.hasToken(JsonToken.VALUE_NULL)) {
      takeError(parser);
      return true;
    }
    return parser.currentToken().isScalarValue() && takeScalar(field, parser);
  }

  private void takeError(JsonParser parser) {
    failed = true;
    if (!parser.isExpectedStartObjectToken()) {
      parser.skipChildren();
      return;
    }
    for (String field; (field = parser.nextName()) != null; ) {
      parser.nextToken();
      takeScalar(field, parser);
      parser.skipChildren();
    }
  }

  private boolean takeScalar(String field, JsonParser parser) {
    switch (field) {
      case "msg",
          "message",
          "sub_msg",
          "error_msg",
          "errorMessage",
          "biz_error_desc",
          "zh_desc",
          "en_desc" -> {
        // Words alone don't make a page: {"message": "Bad gateway"} is no empty one.
        if (messages.size() < 2 && !text(parser, 150).isEmpty()) {
          messages.add(text(parser, 150));
        }
        return true;
      }
      case "code", "error_code", "errorCode", "result_code" -> code = failure(parser, code);
      case "biz_error_code" -> subCode = failure(parser, subCode);
      case "sub_code" -> subCode = text(parser, 80);
      case "success" -> failed |= text(parser, 10).equals("false");
      case "position_index", "last_order_id" -> cursor = parser.getValueAsString();
      case "has_next", "hasNext", "hasMore" -> hasMore = parser.getValueAsBoolean();
      case "total_count", "totalCount", "totalItems" -> total = Longs.tryParse(text(parser, 20));
      case "request_id", "requestId", "has_pre", "page_no", "page_size" -> {}
      default -> {
        return false;
      }
    }
    recognised = true;
    return true;
  }

  private String failure(JsonParser parser, String otherwise) {
    String value = text(parser, 40);
    if (SUCCESS_CODES.contains(value)) {
      return otherwise;
    }
    failed = true;
    return value;
  }

  private static String text(JsonParser parser, int length) {
    return Text.printable(parser.getValueAsString(""), length);
  }

  boolean isRecognised() {
    return recognised;
  }

  @Nullable NetworkError error() {
    return failed ? new NetworkError(code, subCode, String.join("; ", messages)) : null;
  }

  /** What the layers within said, completed by this one. */
  Payload.Page around(Payload.Page inner) {
    return new Payload.Page(
        inner.cursor() != null ? inner.cursor() : cursor,
        inner.hasMore() != null ? inner.hasMore() : hasMore,
        inner.total() != null ? inner.total() : total);
  }
}
