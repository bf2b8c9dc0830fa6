<?xml version="1.0" encoding="UTF-8"?>
<!-- A program that uses imgest. It is no part of imgest's own build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>picture-search</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <exec.mainClass>example.PictureSearch</exec.mainClass>
    <exec.cleanupDaemonThreads>false</exec.cleanupDaemonThreads>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.imgest</groupId>
      <artifactId>ingest-slim</artifactId>
      <version>0.2.0</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- With -Pdocuments, the program can read PDFs too. -->
    <profile>
      <id>documents</id>
      <dependencies>
        <dependency>
          <groupId>dev.imgest</groupId>
          <artifactId>ingest-documents</artifactId>
          <version>0.2.0</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
    </plugins>
  </build>
</project>
