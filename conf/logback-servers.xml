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
  <root level="WARN">
    <appender-ref ref="out"/>
  </root>
</configuration>
