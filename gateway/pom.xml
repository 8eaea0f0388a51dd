<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rebate</groupId>
    <artifactId>rebate</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>rebate-gateway</artifactId>
  <description>All that comes in: callbacks, and the app's and the operator's writes.</description>

  <dependencies>
    <dependency>
      <groupId>io.rebate</groupId>
      <artifactId>rebate-store</artifactId>
    </dependency>
    <dependency>
      <groupId>io.rebate</groupId>
      <artifactId>rebate-service</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>io.rebate</groupId>
      <artifactId>rebate-servers</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
