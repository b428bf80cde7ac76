<!-- For the processes of the durable soak, which share one log. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%date{HH:mm:ss.SSS} ${process} %level %logger{0}: %message%n%exception{2}</pattern>
    </encoder>
  </appender>
  <logger name="io.domainbus" level="INFO"/>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
