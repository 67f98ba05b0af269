<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tidewatch</groupId>
    <artifactId>tidewatch</artifactId>
    <version>0.3.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>tidewatch-messages</artifactId>
  <description>What people read: the message of an alert, its template, and a report.</description>

  <dependencies>
    <dependency>
      <groupId>io.tidewatch</groupId>
      <artifactId>tidewatch-events</artifactId>
    </dependency>
    <dependency>
      <groupId>com.samskivert</groupId>
      <artifactId>jmustache</artifactId>
    </dependency>
  </dependencies>
</project>
