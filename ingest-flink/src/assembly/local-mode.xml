<?xml version="1.0" encoding="UTF-8"?>
<!-- Flink itself, what a job takes along to a cluster, and this module. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>local-mode</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <outputDirectory>jars</outputDirectory>
      <excludes>
        <exclude>dev.imgest:*</exclude>
        <exclude>com.mysql:*</exclude>
        <exclude>org.apache.doris:*</exclude>
      </excludes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>connectors</outputDirectory>
      <includes>
        <include>com.mysql:*</include>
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
