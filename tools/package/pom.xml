<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rebate</groupId>
    <artifactId>rebate</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>rebate-package</artifactId>
  <packaging>pom</packaging>
  <description>The .tar.gz, which runs with nothing but Java.</description>

  <dependencies>
    <dependency>
      <groupId>io.rebate</groupId>
      <artifactId>rebate-cli</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Not the assembly plugin: it would merge the three classpaths, which must stay apart. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <ant antfile="${project.basedir}/build.xml">
                  <property name="version" value="${project.version}"/>
                </ant>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
