package io.rebate.gateway.pull;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.rebate.core.format.NetworkError;
import io.rebate.core.format.Payload;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.gateway.pull.PullException.Kind;
import java.time.Instant;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/**
 * Tells a page from an error. This is stricter than the reader of callbacks, which salvages what it
 * can: here, whatever passes for a page moves a cursor.
 */
final class Answers {
  /** Lets a field repeat, which spoils only its own row. */
  private static final JsonMapper JSON = JsonMapper.shared();

  private static final int QUOTED_CHARACTERS = 200;

  private Answers() {}

  static Payload page(Account account, Feed feed, int status, byte[] body, Instant now) {
    String text = new String(body, UTF_8);
    try {
      Payload page = account.network.read(body, now);
      if (status == 200
          && feed.isPage(tree(text))
          && page.rows().stream().allMatch(row -> isRow(feed, row))) {
        return page;
      }
    } catch (PayloadException e) {
      NetworkError error = e.networkError();
      if (error != null) {
        throw PullException.answered(kindOf(status, feed.kindOf(error)), words(account, text, now));
      }
    }
    String shown = CharMatcher.javaIsoControl().collapseFrom(account.withoutSecret(text), ' ');
    throw new PullException(
        kindOf(status, Kind.FAILED),
        "the network answered HTTP %d with no page: %s"
            .formatted(status, Ascii.truncate(shown, QUOTED_CHARACTERS, "...")));
  }

  /** A missing node, if the text is not JSON. */
  static JsonNode tree(String text) {
    try {
      return JSON.readTree(CharMatcher.is('\uFEFF').trimLeadingFrom(text));
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }

  private static boolean isRow(Feed feed, Row row) {
    return row instanceof Row.Accepted || feed.isRow(tree(new String(row.bytes(), UTF_8)));
  }

  private static Kind kindOf(int status, Kind otherwise) {
    return switch (status) {
      case 429 -> Kind.THROTTLED;
      case 401, 403 -> Kind.DENIED;
      default -> otherwise;
    };
  }

  /** Read anew without the secret, since the reader's shortening could leave half of it. */
  private static String words(Account account, String error, Instant now) {
    try {
      account.network.read(account.withoutSecret(error).getBytes(UTF_8), now);
      return "the network answered with an error";
    } catch (PayloadException e) {
      return account.withoutSecret(e.getMessage());
    }
  }
}
