package io.rebate.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.Source;
import io.rebate.query.view.Endpoint;
import io.rebate.service.http.Problem;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A path under {@code /v1}, what answers it, and its counters. */
final class Route {
  final String template;
  final Kind kind;
  final Endpoint endpoint;
  final boolean isOfAUser;

  /** Of the answers that waited for Redis or MySQL. Timing a local hit would slow it. */
  final Timer waits;

  /** The text before, between and after the parameters. */
  private final String[] literals;

  private final Map<Source, Counter> answers = new EnumMap<>(Source.class);
  private final Counter staleAnswers;

  /** The template is written as in OpenAPI. */
  Route(String template, Kind kind, Endpoint endpoint, MeterRegistry metrics) {
    this.template = template;
    this.kind = kind;
    this.endpoint = endpoint;
    this.isOfAUser = template.contains("{user}");
    this.literals = template.split("\\{\\w+}", -1);
    for (Source source : Source.values()) {
      String tier = source.name().toLowerCase(Locale.ROOT);
      answers.put(
          source, metrics.counter("rebate.cache.answers", "view", kind.label(), "tier", tier));
    }
    this.waits = metrics.timer("rebate.query.waits", "view", kind.label());
    this.staleAnswers = metrics.counter("rebate.cache.stale.answers", "view", kind.label());
  }

  /** The values of the parameters, if the path is this route's. */
  @Nullable List<String> match(String path) {
    List<String> values = new ArrayList<>(2);
    int at = 0;
    for (String literal : literals) {
      if (at > 0) {
        int slash = path.indexOf('/', at);
        int end = slash < 0 ? path.length() : slash;
        if (end == at) {
          return null;
        }
        values.add(path.substring(at, end));
        at = end;
      }
      if (!path.startsWith(literal, at)) {
        return null;
      }
      at += literal.length();
    }
    if (at < path.length()) {
      return null;
    }
    values.replaceAll(Route::decode);
    return values;
  }

  void count(Source source, boolean stale) {
    requireNonNull(answers.get(source)).increment();
    if (stale) {
      staleAnswers.increment();
    }
  }

  /** In a path, unlike a query, a plus is a plus. */
  private static String decode(String segment) {
    try {
      return segment.indexOf('%') < 0
          ? segment
          : URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException _) {
      throw new Problem(400, "malformed_request", "The path has a broken percent escape");
    }
  }
}
