package io.rebate.service;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rebate.service.settings.Settings;
import org.slf4j.LoggerFactory;

/** A service's log and metrics. */
public final class Telemetry {
  private Telemetry() {}

  /** Sets the level of Rebate's own log, and gives a new registry that holds the JVM's meters. */
  public static PrometheusMeterRegistry start(Settings settings) {
    if (LoggerFactory.getLogger("io.rebate") instanceof Logger log) {
      log.setLevel(Level.convertAnSLF4JLevel(settings.logLevel()));
    }
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    return registry;
  }
}
