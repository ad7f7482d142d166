<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.trailbridge</groupId>
    <artifactId>trailbridge</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>trailbridge-benchmarks</artifactId>
  <description>The handler's CPU and bytes billed, beside those of the usual ways into BigQuery</description>

  <dependencies>
    <dependency>
      <groupId>io.trailbridge</groupId>
      <artifactId>trailbridge-replay</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
