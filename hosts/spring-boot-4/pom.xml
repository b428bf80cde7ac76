<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.domainbus</groupId>
    <artifactId>host-spring-boot-tests</artifactId>
    <version>0.2.0</version>
    <relativePath>../spring-boot-tests</relativePath>
  </parent>

  <artifactId>host-spring-boot-4</artifactId>

  <properties>
    <bom.version>4.2.0</bom.version>
    <host.vertx>5.2</host.vertx>
    <junit.version>6.1.3</junit.version>
  </properties>

  <!-- Boot 4 has a module for each integration. -->
  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-flyway</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-micrometer-tracing-opentelemetry</artifactId>
    </dependency>
  </dependencies>
</project>
