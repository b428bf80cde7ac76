<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.domainbus</groupId>
    <artifactId>hosts</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>host-vertx-5.1</artifactId>

  <properties>
    <bom.group>io.vertx</bom.group>
    <bom.artifact>vertx-stack-depchain</bom.artifact>
    <bom.version>5.1.6</bom.version>
    <host.vertx>5.1</host.vertx>
    <host.tests>HostTest,InsideVertxTest</host.tests>
  </properties>
</project>
