package io.rebate.service;

import io.rebate.core.message.Topics;
import io.rebate.service.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka clients, none of which waits without end, and the topics. */
public final class Kafka {
  /** The outbox, not the feeds, is what an invalidation's safety rests on. */
  private static final Duration FEED_RETENTION = Duration.ofHours(6);

  private static final int MOST_REPLICAS = 3;

  private final Settings.Kafka settings;

  public Kafka(Settings.Kafka settings) {
    this.settings = settings;
  }

  public Topics topics() {
    return settings.topics();
  }

  /** Its {@code send} may block for a fifth of the timeout: never call it on an event loop. */
  public Producer<byte[], byte[]> producer(String clientId) {
    Map<String, Object> config = config(clientId);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    config.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, 1);
    config.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, 128 * 1024);
    config.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    config.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Topics.MAX_RECORD_BYTES);
    config.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, timeoutMillis() / 5);
    config.putIfAbsent(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, timeoutMillis());
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Commits nothing by itself, and has no group unless {@code properties} names one. */
  public Consumer<byte[], byte[]> consumer(String clientId, Map<String, ?> properties) {
    Map<String, Object> config = config(clientId);
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    config.putIfAbsent(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, timeoutMillis());
    config.putAll(properties);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  public Admin admin(String clientId) {
    Map<String, Object> config = config(clientId);
    config.putIfAbsent(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, timeoutMillis());
    return Admin.create(config);
  }

  /** Creates the two feeds and each network's topic. A topic that exists is left as it is. */
  public void createTopics(Collection<String> networks) {
    try (Admin admin = admin("rebate-migrate")) {
      int replicas = Math.min(MOST_REPLICAS, await(admin.describeCluster().nodes()).size());
      List<NewTopic> wanted = new ArrayList<>();
      wanted.add(feed(topics().invalidations(), replicas));
      wanted.add(feed(topics().evictions(), replicas));
      for (String network : networks) {
        String name = topics().orders(network);
        wanted.add(topic(name, settings.orderPartitions(), replicas, settings.orderRetention()));
      }
      for (KafkaFuture<Void> creation : admin.createTopics(wanted).values().values()) {
        try {
          await(creation);
        } catch (KafkaException e) {
          if (!(e.getCause() instanceof TopicExistsException)) {
            throw e;
          }
        }
      }
    }
  }

  /** Never waits for the disk, even on a broker that flushes every write. */
  private static NewTopic feed(String name, int replicas) {
    NewTopic topic = topic(name, 1, replicas, FEED_RETENTION);
    Map<String, String> configs = new HashMap<>(topic.configs());
    configs.put(TopicConfig.FLUSH_MESSAGES_INTERVAL_CONFIG, Long.toString(Long.MAX_VALUE));
    return topic.configs(configs);
  }

  private static NewTopic topic(String name, int partitions, int replicas, Duration retention) {
    return new NewTopic(name, partitions, (short) replicas)
        .configs(
            Map.of(
                TopicConfig.RETENTION_MS_CONFIG,
                Long.toString(retention.toMillis()),
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                Integer.toString(Topics.MAX_RECORD_BYTES),
                TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG,
                replicas == MOST_REPLICAS ? "2" : "1",
                TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
                "CreateTime"));
  }

  private <T> T await(KafkaFuture<T> answer) {
    try {
      return answer.toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      throw new KafkaException(
          "Cannot create topics on %s: %s".formatted(settings.servers(), e.getCause()),
          e.getCause());
    }
  }

  private Map<String, Object> config(String clientId) {
    Map<String, Object> config = new HashMap<>(settings.client());
    config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, settings.servers());
    config.put(CommonClientConfigs.CLIENT_ID_CONFIG, clientId);
    config.putIfAbsent(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, timeoutMillis() / 2);
    return config;
  }

  private int timeoutMillis() {
    return Math.toIntExact(settings.timeout().toMillis());
  }
}
