<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.domainbus</groupId>
    <artifactId>domainbus</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>event-bus-jackson3</artifactId>
  <description>Events as JSON, with Jackson 3.</description>

  <properties>
    <argLine>${short-lived-jvm}</argLine>
    <!-- The oldest line that is supported. It shares its jackson-annotations with event-bus-jackson. -->
    <jackson3.version>3.1.8</jackson3.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-json</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson3.version}</version>
    </dependency>

    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-json</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-jackson</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
