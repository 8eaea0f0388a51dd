package io.rebate.bench.book;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import io.rebate.core.format.Network;
import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions;
import org.apache.flink.connector.jdbc.JdbcExecutionOptions;
import org.apache.flink.connector.jdbc.JdbcStatementBuilder;
import org.apache.flink.connector.jdbc.core.datastream.sink.JdbcSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/**
 * Booking with Flink's own parts: dedupe, then one {@code JdbcSink} for orders and one for
 * balances. The two are not atomic, a restart counts some rebates twice, and no cache is told. It
 * runs on the cluster, with Rebate's parser and RocksDB settings, and holds all bindings in memory.
 */
public final class StockJob {
  private static final Network TAOBAO = Networks.DEFAULT.find("taobao").orElseThrow();
  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          entry("pipeline.object-reuse", "true"),
          entry("pipeline.generic-types", "false"),
          entry("execution.checkpointing.interval", "10s"),
          entry("execution.checkpointing.incremental", "true"),
          entry("state.backend.type", "rocksdb"),
          entry("state.backend.rocksdb.use-bloom-filter", "true"),
          entry("state.backend.rocksdb.bloom-filter.bits-per-key", "16"),
          entry("state.backend.rocksdb.compression.per.level", "NO_COMPRESSION;LZ4_COMPRESSION"),
          entry("state.backend.rocksdb.options-factory", "io.rebate.jobs.PointLookups"),
          entry("state.backend.rocksdb.compaction.level.use-dynamic-size", "true"),
          entry("state.backend.rocksdb.compaction.level.max-size-level-base", "16m"),
          entry("state.backend.rocksdb.compaction.level.target-file-size-base", "4m"));

  /** What the balances' sink needs of an order. */
  public record Credit(long userId, long fen) {}

  private StockJob() {}

  /** Takes Kafka's address, the topic and the JDBC URL. */
  public static void main(String[] args) throws Exception {
    String url = args[2];
    var env = StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(SETTINGS));
    KafkaSource<LeanOrder> rows =
        KafkaSource.<LeanOrder>builder()
            .setBootstrapServers(args[0])
            .setTopics(args[1])
            .setGroupId("stock")
            .setProperty("isolation.level", "read_committed")
            .setValueOnlyDeserializer(new Read())
            .build();
    DataStream<LeanOrder> orders =
        env.fromSource(rows, WatermarkStrategy.noWatermarks(), "Rows")
            .keyBy(LeanOrder::id)
            .flatMap(new OwnIfNew(url));
    orders.sinkTo(
        sink(
            url,
            LeanOrder.INSERT
                + "ON DUPLICATE KEY UPDATE status = VALUES(status), modified_at = VALUES(modified_at)",
            (statement, order) -> order.bindInsert(statement)));
    orders
        .map(order -> new Credit(order.userId(), order.rebateFen()))
        // Or the subtasks would deadlock on accounts.
        .keyBy(Credit::userId)
        .sinkTo(
            sink(
                url,
                LeanOrder.ADD_PENDING,
                (statement, credit) -> {
                  statement.setLong(1, credit.userId());
                  statement.setLong(2, credit.fen());
                }));
    env.execute("stock");
  }

  private static <T> Sink<T> sink(String url, String query, JdbcStatementBuilder<T> values) {
    return JdbcSink.<T>builder()
        .withQueryStatement(query, values)
        .withExecutionOptions(
            JdbcExecutionOptions.builder().withBatchSize(2000).withBatchIntervalMs(200).build())
        .buildAtLeastOnce(
            new JdbcConnectionOptions.JdbcConnectionOptionsBuilder()
                .withUrl(url)
                .withDriverName(com.mysql.cj.jdbc.Driver.class.getName())
                .withProperty("rewriteBatchedStatements", "true")
                .withProperty("sessionVariables", "transaction_isolation='READ-COMMITTED'")
                .build());
  }

  private static final class Read extends AbstractDeserializationSchema<LeanOrder> {
    @Override
    public LeanOrder deserialize(byte[] row) throws IOException {
      try {
        return LeanOrder.of(
            ((Row.Accepted) TAOBAO.read(row, Instant.now()).rows().getFirst()).facts());
      } catch (PayloadException e) {
        throw new IOException(e);
      }
    }
  }

  private static final class OwnIfNew extends RichFlatMapFunction<LeanOrder, LeanOrder> {
    private final String url;
    private final Map<String, Long> users = new HashMap<>();
    private transient ValueState<Long> modifiedAt;

    OwnIfNew(String url) {
      this.url = url;
    }

    @Override
    public void open(OpenContext context) throws SQLException {
      var descriptor = new ValueStateDescriptor<>("modified-at", Long.class);
      descriptor.enableTimeToLive(StateTtlConfig.newBuilder(Duration.ofDays(3)).build());
      modifiedAt = getRuntimeContext().getState(descriptor);
      DriverManager.registerDriver(new com.mysql.cj.jdbc.Driver());
      try (Connection mysql = DriverManager.getConnection(url);
          Statement query = mysql.createStatement();
          ResultSet binding = query.executeQuery("SELECT tag, user_id FROM bindings")) {
        while (binding.next()) {
          users.put(binding.getString(1), binding.getLong(2));
        }
      }
    }

    @Override
    public void flatMap(LeanOrder order, Collector<LeanOrder> out) throws IOException {
      Long known = modifiedAt.value();
      if (known == null || known < order.modifiedAt()) {
        modifiedAt.update(order.modifiedAt());
        out.collect(order.ownedBy(requireNonNull(users.get(order.tag()))));
      }
    }
  }
}
