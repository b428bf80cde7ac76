<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, so that only the host's BOM decides the versions, as in an application. -->
  <groupId>io.domainbus</groupId>
  <artifactId>hosts</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>Runs the Vert.x adapter and the Spring Boot starter under the BOMs of the frameworks that they must work in.</description>

  <modules>
    <module>quarkus-3.33</module>
    <module>quarkus-3.38</module>
    <module>spring-boot-tests</module>
    <module>spring-boot-3.5</module>
    <module>spring-boot-4</module>
    <module>vertx-5.0</module>
    <module>vertx-5.1</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.install.skip>true</maven.install.skip>

    <!-- Each host sets its BOM, and the version of Vert.x that must start under it, or "none". -->
    <bom.group>io.vertx</bom.group>
    <bom.artifact>vertx-stack-depchain</bom.artifact>
    <bom.version>5.2.3</bom.version>
    <junit.version>5.14.5</junit.version>
    <host.tests>HostTest</host.tests>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>${bom.group}</groupId>
        <artifactId>${bom.artifact}</artifactId>
        <version>${bom.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-vertx</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-api</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-vertx</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <dependenciesToScan>io.domainbus:event-bus-vertx</dependenciesToScan>
          <includes>${host.tests}</includes>
          <failIfNoTests>true</failIfNoTests>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <systemPropertyVariables>
            <host.vertx>${host.vertx}</host.vertx>
            <junit.jupiter.execution.timeout.default>3 m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
