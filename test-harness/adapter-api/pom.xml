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

  <artifactId>ogg-java-adapter-api</artifactId>
  <description>Our own declarations of the GoldenGate types that the handler uses</description>

  <properties>
    <!-- GoldenGate 23ai runs handlers on Java 17. -->
    <maven.compiler.release>17</maven.compiler.release>
  </properties>
</project>
