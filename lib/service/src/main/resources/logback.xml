<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <!-- Control characters become spaces, so that no id can forge a line. -->
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %replace(%msg){'\p{Cntrl}', ' '}%n</pattern>
    </encoder>
  </appender>

  <logger name="io.rebate" level="info"/>
  <!-- While a broker is away, it warns of each attempt to connect. -->
  <logger name="org.apache.kafka.clients.NetworkClient" level="error"/>
  <!-- It warns of every MySQL after 8.1. -->
  <logger name="org.flywaydb.core.internal.database.base.Database" level="error"/>
  <!-- It warns of each optional extension that is absent. -->
  <logger name="sentinelRecordLogger" level="error"/>

  <!-- Below this level, libraries print their configuration, addresses included. -->
  <root level="warn">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
