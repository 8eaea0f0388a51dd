package io.rebate.jetcache;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** It writes each body itself, in one piece: Spring's converters would negotiate, and chunk it. */
@RestController
class Reads {
  private final Tokens tokens;
  private final Caches caches;
  private final ObjectMapper json;
  private final boolean cachesJson;
  private final Function<Long, Owned> balances;
  private final Function<Long, Owned> pages;
  private final Function<OrderKey, Owned> orders;

  private record OrderKey(String network, String orderId) {}

  /** An answer, as an object or as its JSON, and whose it is. */
  static final class Owned {
    @Nullable String userId;
    @Nullable Object answer;
  }

  Reads(
      Tokens tokens,
      Caches caches,
      Tables tables,
      ObjectMapper json,
      @Value("${baseline.caches-json}") boolean cachesJson) {
    this.tokens = tokens;
    this.caches = caches;
    this.json = json;
    this.cachesJson = cachesJson;
    balances = caches.cached("balance", user -> owned(null, tables.balance(user)));
    pages = caches.cached("orders", user -> owned(null, tables.firstPage(user)));
    orders =
        caches.cached(
            "order",
            key -> {
              Tables.Order order = tables.order(key.network(), key.orderId());
              return order == null ? new Owned() : owned(order.userId, order);
            });
  }

  @GetMapping("/v1/users/{user}/balance")
  void balance(
      @PathVariable("user") long user, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    require(tokens.user(request) == user, HttpStatus.FORBIDDEN);
    send(balances.apply(user), response);
  }

  @GetMapping("/v1/users/{user}/orders")
  void firstPage(
      @PathVariable("user") long user, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    require(tokens.user(request) == user, HttpStatus.FORBIDDEN);
    send(pages.apply(user), response);
  }

  @GetMapping("/v1/orders/{network}/{order}")
  void order(
      @PathVariable("network") String network,
      @PathVariable("order") String orderId,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    String user = Long.toString(tokens.user(request));
    Owned order = orders.apply(new OrderKey(network, orderId));
    require(user.equals(order.userId), HttpStatus.NOT_FOUND);
    send(order, response);
  }

  @GetMapping("/health/ready")
  String ready() {
    return "ready";
  }

  @DeleteMapping("/local-tier")
  void emptyLocalTier() {
    caches.emptyLocalTier();
  }

  private Owned owned(@Nullable String userId, Object answer) {
    Owned owned = new Owned();
    owned.userId = userId;
    owned.answer = cachesJson ? bytes(answer) : answer;
    return owned;
  }

  private void send(Owned owned, HttpServletResponse response) throws IOException {
    byte[] body = owned.answer instanceof byte[] ready ? ready : bytes(owned.answer);
    response.setHeader("X-Cache", caches.tier());
    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }

  private byte[] bytes(@Nullable Object answer) {
    try {
      return json.writeValueAsBytes(answer);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void require(boolean allowed, HttpStatus otherwise) {
    if (!allowed) {
      throw new ResponseStatusException(otherwise);
    }
  }
}
