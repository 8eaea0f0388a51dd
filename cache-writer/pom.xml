<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rebate</groupId>
    <artifactId>rebate</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>rebate-cache-writer</artifactId>
  <description>Applies invalidations to Redis, then tells the query nodes.</description>

  <!-- Its tests are in query-api, since what it promises shows only on the query nodes. -->
  <dependencies>
    <dependency>
      <groupId>io.rebate</groupId>
      <artifactId>rebate-store</artifactId>
    </dependency>
    <dependency>
      <groupId>io.rebate</groupId>
      <artifactId>rebate-cache</artifactId>
    </dependency>
    <dependency>
      <groupId>io.rebate</groupId>
      <artifactId>rebate-service</artifactId>
    </dependency>
  </dependencies>
</project>
