<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.domainbus</groupId>
    <artifactId>hosts</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>host-quarkus-3.38</artifactId>

  <properties>
    <bom.group>io.quarkus.platform</bom.group>
    <bom.artifact>quarkus-bom</bom.artifact>
    <bom.version>3.38.1</bom.version>
    <host.vertx>4.5</host.vertx>
  </properties>
</project>
