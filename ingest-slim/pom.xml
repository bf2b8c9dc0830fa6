<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.imgest</groupId>
    <artifactId>imgest-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>ingest-slim</artifactId>
  <description>The library with only what the default job needs. Each module in ingest-add-ons adds more.</description>

  <dependencies>
    <dependency>
      <groupId>dev.imgest</groupId>
      <artifactId>ingest-core</artifactId>
      <exclusions>
        <exclusion>
          <groupId>dev.imgest</groupId>
          <artifactId>ingest-pytorch</artifactId>
        </exclusion>
        <exclusion>
          <groupId>dev.imgest</groupId>
          <artifactId>ingest-s3</artifactId>
        </exclusion>
        <exclusion>
          <groupId>dev.imgest</groupId>
          <artifactId>ingest-tables</artifactId>
        </exclusion>
        <exclusion>
          <groupId>dev.imgest</groupId>
          <artifactId>ingest-documents</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
