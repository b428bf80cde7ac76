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

  <artifactId>host-spring-boot-3.5</artifactId>

  <properties>
    <bom.version>3.5.16</bom.version>
    <host.vertx>none</host.vertx>
  </properties>
</project>
