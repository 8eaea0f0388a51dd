package io.rebate.jetcache;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Three of query-api's calls on the usual stack. Nothing invalidates what it caches. */
@SpringBootApplication(proxyBeanMethods = false)
public class Baseline {
  public static void main(String[] args) {
    SpringApplication.run(Baseline.class, args);
  }
}
