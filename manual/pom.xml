<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.domainbus</groupId>
    <artifactId>domainbus</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>manual</artifactId>
  <description>Checks the manual and the module boundaries. Not published.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-vertx</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-micrometer</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-sync</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-jackson</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-jackson3</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.domainbus</groupId>
      <artifactId>event-bus-kafka</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-context</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
