<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rebate</groupId>
    <artifactId>rebate</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>rebate-cache</artifactId>
  <description>Redis: key layout, lifetimes, scripts and the pipelined client.</description>

  <dependencies>
    <dependency>
      <groupId>io.rebate</groupId>
      <artifactId>rebate-core</artifactId>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.rebate</groupId>
      <artifactId>rebate-servers</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
