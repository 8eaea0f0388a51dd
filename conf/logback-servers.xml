<!-- The logs of the local Kafka broker and Flink cluster. -->
<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Each change in the state of a job or task, with its cause. -->
  <logger name="org.apache.flink.runtime.executiongraph" level="INFO"/>
  <logger name="io.rebate" level="INFO"/>
  <!-- They warn on every start, of Kerberos tokens and long metric names. -->
  <logger name="org.apache.flink.runtime.security.token" level="ERROR"/>
  <logger name="org.apache.flink.metrics.MetricGroup" level="ERROR"/>
  <logger name="org.apache.flink.runtime.metrics.util.MetricUtils" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="out"/>
  </root>
</configuration>
