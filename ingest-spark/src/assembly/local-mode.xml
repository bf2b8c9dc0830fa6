<?xml version="1.0" encoding="UTF-8"?>
<!-- Laid out as a Spark home, so that it can start executors too. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>local-mode</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <files>
    <file>
      <source>src/assembly/log4j2.properties</source>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>jars</outputDirectory>
      <excludes>
        <exclude>dev.imgest:*</exclude>
        <exclude>org.apache.iceberg:*</exclude>
        <exclude>org.apache.doris:*</exclude>
      </excludes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>connectors</outputDirectory>
      <includes>
        <include>org.apache.iceberg:*</include>
        <include>org.apache.doris:*</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>thin</outputDirectory>
      <includes>
        <include>dev.imgest:*</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
