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

/** A path under {@code /v1}, what answers it, and its counters. */
final class Route {
  final String template;
  final Kind kind;
  final Endpoint endpoint;
  final boolean isOfAUser;

  /** Of the answers that waited for Redis or MySQL. Timing a local hit would slow it. */
  final Timer waits;

  private final String[] segments;
  private final Map<Source, Counter> answers = new EnumMap<>(Source.class);
  private final Counter staleAnswers;

  /** The template is written as in OpenAPI. */
  Route(String template, Kind kind, Endpoint endpoint, MeterRegistry metrics) {
    this.template = template;
    this.kind = kind;
    this.endpoint = endpoint;
    this.isOfAUser = template.contains("{user}");
    this.segments = split(template);
    for (Source source : Source.values()) {
      String tier = source.name().toLowerCase(Locale.ROOT);
      answers.put(
          source, metrics.counter("rebate.cache.answers", "view", kind.label(), "tier", tier));
    }
    this.waits = metrics.timer("rebate.query.waits", "view", kind.label());
    this.staleAnswers = metrics.counter("rebate.cache.stale.answers", "view", kind.label());
  }

  static String[] split(String path) {
    return path.split("/", -1);
  }

  boolean matches(String[] path) {
    if (path.length != segments.length) {
      return false;
    }
    for (int i = 0; i < segments.length; i++) {
      if (isParameter(i) ? path[i].isEmpty() : !segments[i].equals(path[i])) {
        return false;
      }
    }
    return true;
  }

  List<String> parameters(String[] path) {
    List<String> values = new ArrayList<>(2);
    for (int i = 0; i < segments.length; i++) {
      if (isParameter(i)) {
        values.add(path[i].indexOf('%') < 0 ? path[i] : decode(path[i]));
      }
    }
    return values;
  }

  void count(Source source, boolean stale) {
    requireNonNull(answers.get(source)).increment();
    if (stale) {
      staleAnswers.increment();
    }
  }

  private boolean isParameter(int segment) {
    return segments[segment].startsWith("{");
  }

  /** In a path, unlike a query, a plus is a plus. */
  private static String decode(String segment) {
    try {
      return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new Problem(400, "malformed_request", "The path has a broken percent escape");
    }
  }
}
