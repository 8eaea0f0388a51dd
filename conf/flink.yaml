# The one-process Flink cluster of `rebate up`, which adds the ports and the folders. The jobs choose
# their own state backend, checkpoint interval and restart strategy.

# Whoever reaches the web UI can run a jar, so nothing here may listen beyond loopback.
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1
jobmanager.bind-host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1
taskmanager.host: 127.0.0.1

# Two for each job, and as many again to spare.
parallelism.default: 2
taskmanager.numberOfTaskSlots: 8

# One allowance for all of RocksDB. Managed memory would be split among the idle slots too.
state.backend.rocksdb.memory.managed: false
state.backend.rocksdb.memory.fixed-per-tm: 384m
taskmanager.memory.network.min: 64m
taskmanager.memory.network.max: 64m

# A checkpoint outlives its job, and `rebate up` resumes from it.
execution.checkpointing.storage: filesystem
execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION

# Flink's Prometheus reporter, but on loopback. The stock one always takes every interface.
metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.LoopbackReporterFactory
