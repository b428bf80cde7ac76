<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, so that importing it manages the versions of Domainbus and of nothing else. -->
  <groupId>io.domainbus</groupId>
  <artifactId>event-bus-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>Aligns the versions of the Domainbus libraries.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-vertx</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-sync</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-json</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-jackson</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-jackson3</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-console</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.domainbus</groupId>
        <artifactId>event-bus-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- Lets "mvn spotless:apply" pass over this module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
