package io.rebate.query.view;

import com.google.common.base.Utf8;
import io.rebate.core.Limits;
import io.rebate.service.auth.Caller;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Params;
import io.rebate.service.http.Problem;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request whose caller and route are known.
 *
 * @param inPath the values of the path's parameters, decoded
 */
public record Question(HttpServerRequest request, Caller caller, List<String> inPath) {
  /** The user that the path names, if the caller may see that user. */
  long user() {
    long userId = Params.positive("user", inPath.get(0));
    caller.requireMaySee(userId);
    return userId;
  }

  /** With a colon, one network's key could be passed off as another's. */
  String network() {
    String network = within("network", inPath.get(0), Limits.NETWORK_BYTES);
    if (network.indexOf(':') >= 0) {
      throw Problem.invalidParameter("network", "must not hold a colon");
    }
    return network;
  }

  /** The id that follows the network. */
  String id(String name, int mostBytes) {
    return within(name, inPath.get(1), mostBytes);
  }

  Paging paging() {
    return Paging.of(param("limit"), param("cursor"));
  }

  /** 0 if any version will do. */
  public long minVersion() {
    String version = param("minVersion");
    return version == null || version.equals("0") ? 0 : Params.positive("minVersion", version);
  }

  /** Null also if it is empty, as a form sends a field that was left blank. */
  @Nullable String param(String name) {
    if (request.uri().indexOf('?') < 0) {
      return null;
    }
    try {
      String value = request.getParam(name);
      return value == null || value.isEmpty() ? null : value;
    } catch (IllegalArgumentException _) {
      throw new Problem(400, "malformed_request", "The query has a broken percent escape");
    }
  }

  private static String within(String name, String value, int mostBytes) {
    if (Utf8.encodedLength(value) > mostBytes) {
      throw Problem.invalidParameter(name, "must be at most " + mostBytes + " bytes");
    }
    return value;
  }
}
