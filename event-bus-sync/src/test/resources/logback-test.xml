<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level [%thread] %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- The tests provoke failures by the thousand. -->
  <root level="error">
    <appender-ref ref="console"/>
  </root>
</configuration>
