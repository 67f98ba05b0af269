<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tidewatch</groupId>
    <artifactId>tidewatch</artifactId>
    <version>0.3.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>tidewatch-orders</artifactId>
  <description>What a recovery order may restore, and the arguments that it runs with.</description>

  <dependencies>
    <dependency>
      <groupId>io.tidewatch</groupId>
      <artifactId>tidewatch-settings</artifactId>
    </dependency>
  </dependencies>
</project>
