package io.rebate.service;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rebate.service.settings.Settings;
import java.util.stream.DoubleStream;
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
    registry.config().meterFilter(new Buckets());
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    return registry;
  }

  /** Makes each timer a histogram, so that percentiles can be taken across nodes. */
  private static final class Buckets implements MeterFilter {
    private static final DistributionStatisticConfig BOUNDS =
        DistributionStatisticConfig.builder()
            .serviceLevelObjectives(
                DoubleStream.of(1, 2, 5, 10, 25, 50, 100, 250, 1000, 5000)
                    .map(ms -> ms * 1e6)
                    .toArray())
            .build();

    @Override
    public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig config) {
      return id.getType() == Meter.Type.TIMER ? BOUNDS.merge(config) : config;
    }
  }
}
