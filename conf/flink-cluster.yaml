# config.yaml for a standalone Flink 2.2 cluster, as the image in docker/ has it. The jobs choose
# their own state backend, checkpoint interval and restart strategy. `rebate up` uses flink.yaml.

# The JobManager's host name. Flink has no login, and whoever reaches any of its ports can run code
# on it, so keep the cluster on a private network.
jobmanager.rpc.address: jobmanager
rest.address: jobmanager
jobmanager.bind-host: 0.0.0.0
taskmanager.bind-host: 0.0.0.0
rest.bind-address: 0.0.0.0
# By default, any page open in a browser that reaches the web UI could use its API.
web.access-control-allow-origin: http://127.0.0.1:18083

# Each job takes one slot for each subtask. With two TaskManagers, either can carry both jobs.
parallelism.default: 2
taskmanager.numberOfTaskSlots: 4
taskmanager.load-balance.mode: SLOTS

jobmanager.memory.process.size: 1280m
taskmanager.memory.process.size: 2560m
# Each submission loads the jar's classes again.
jobmanager.memory.jvm-metaspace.size: 384m
taskmanager.memory.jvm-metaspace.size: 384m

# The JobManager and every TaskManager must see these folders: a shared volume, s3:// or hdfs://.
execution.checkpointing.dir: file:///var/lib/rebate/checkpoints
execution.checkpointing.savepoint-dir: file:///var/lib/rebate/savepoints
# Keeps the uploaded jars over a restart. A failed upgrade goes back to one of them.
web.upload.dir: /var/lib/rebate

# A host may run several processes, each of which takes the next port.
metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
metrics.reporter.prometheus.port: 9249-9259

# What Flink needs of Java 25: native code, Unsafe and reflection. Its start scripts want one line.
env.java.opts.all: --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -XX:+UseCompactObjectHeaders --add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.time=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.util.concurrent=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
# The scripts ask for a security manager, and Java 25 will not start with one. These come later, and win.
env.java.opts.jobmanager: -Djava.security.manager=disallow
env.java.opts.taskmanager: -Djava.security.manager=disallow
