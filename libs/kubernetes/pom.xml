<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tidewatch</groupId>
    <artifactId>tidewatch</artifactId>
    <version>0.3.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>tidewatch-kubernetes</artifactId>
  <description>Watches Kubernetes for Flink clusters.</description>

  <dependencies>
    <dependency>
      <groupId>io.tidewatch</groupId>
      <artifactId>tidewatch-events</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tidewatch</groupId>
      <artifactId>tidewatch-settings</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
      <exclusions>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-httpclient-vertx</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-jdk</artifactId>
    </dependency>
  </dependencies>
</project>
