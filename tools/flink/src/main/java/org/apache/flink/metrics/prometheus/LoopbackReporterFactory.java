package org.apache.flink.metrics.prometheus;

import io.prometheus.client.exporter.HTTPServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Properties;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/**
 * Serves the same metrics as Flink's Prometheus reporter, which has no setting for its address. It
 * is in Flink's package because the registry is visible only there.
 */
public final class LoopbackReporterFactory implements MetricReporterFactory {
  public LoopbackReporterFactory() {}

  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    int port = Integer.parseInt(properties.getProperty("port"));
    AbstractPrometheusReporter reporter = new AbstractPrometheusReporter() {};
    try {
      var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
      var _ = new HTTPServer(address, reporter.registry, true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return reporter;
  }
}
