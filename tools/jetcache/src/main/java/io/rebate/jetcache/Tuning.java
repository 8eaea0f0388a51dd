package io.rebate.jetcache;

import io.undertow.servlet.api.DeploymentInfo;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.web.embedded.undertow.UndertowDeploymentInfoCustomizer;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;

/** What the benchmark varies to find the best on its machine. A restart would cost a warm-up. */
@RestController
class Tuning implements UndertowDeploymentInfoCustomizer {
  static final int MOST_WORKERS = 64;

  enum Client {
    LETTUCE,
    JEDIS
  }

  /** Its queue never fills, so the core size is its size, and a surplus worker ends when idle. */
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          MOST_WORKERS, MOST_WORKERS, 0, TimeUnit.SECONDS, new LinkedTransferQueue<>());

  private volatile Client client = Client.LETTUCE;

  @Override
  public void customize(DeploymentInfo deployment) {
    deployment.setExecutor(workers);
  }

  @PutMapping("/tuning/{client}/{workers}")
  void set(@PathVariable("client") Client client, @PathVariable("workers") int count) {
    this.client = client;
    workers.setCorePoolSize(count);
  }

  Client client() {
    return client;
  }
}
