<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rebate</groupId>
    <artifactId>rebate</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>rebate-query-api</artifactId>
  <description>Serves orders and balances through Caffeine, Redis and MySQL.</description>

  <properties>
    <sentinel.version>1.8.8</sentinel.version>
  </properties>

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
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>com.alibaba.csp</groupId>
      <artifactId>sentinel-core</artifactId>
      <version>${sentinel.version}</version>
    </dependency>
    <dependency>
      <groupId>com.alibaba.csp</groupId>
      <artifactId>sentinel-parameter-flow-control</artifactId>
      <version>${sentinel.version}</version>
    </dependency>
    <dependency>
      <groupId>com.alibaba.csp</groupId>
      <artifactId>sentinel-logging-slf4j</artifactId>
      <version>${sentinel.version}</version>
      <exclusions>
        <!-- The link to Sentinel's dashboard, which is not used. -->
        <exclusion>
          <groupId>com.alibaba.csp</groupId>
          <artifactId>sentinel-transport-common</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.rebate</groupId>
      <artifactId>rebate-cache-writer</artifactId>
      <scope>test</scope>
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
