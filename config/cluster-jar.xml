<?xml version="1.0" encoding="UTF-8"?>
<!-- The jar for a Spark or Flink cluster: the module, the bridge, and imgest's jars nested whole. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>cluster</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>${project.root}/ingest-cli/target/dist/imgest/lib</directory>
      <outputDirectory>imgest-libraries</outputDirectory>
      <includes>
        <include>*.jar</include>
      </includes>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <unpack>true</unpack>
      <includes>
        <include>dev.imgest:*</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
