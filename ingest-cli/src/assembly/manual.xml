<?xml version="1.0" encoding="UTF-8"?>
<!-- Writes the zip's manual, Dockerfile and compose file from those of the checkout. -->
<project default="manual">
  <target name="manual">
    <delete dir="${project.build.directory}/manual"/>
    <copy todir="${project.build.directory}/manual" encoding="UTF-8">
      <fileset dir="${project.root}" includes="README*.md docs/**/*.md models/README.md sql/README.md docker-compose.yml Dockerfile"/>
      <filterchain>
        <tokenfilter>
          <filetokenizer/>
          <!-- What lies between these two marks needs the sources. -->
          <replaceregex pattern="(&lt;!--|#) checkout.*?(&lt;!--|#) /checkout[^\n]*\n" replace="" flags="gs"/>
          <!-- A comment that starts with "zip" holds what to say instead. -->
          <replaceregex pattern="&lt;!-- zip\n(.*?)--&gt;\n" replace="\1" flags="gs"/>
          <replacestring from="./imgest" to="bin/imgest"/>
          <replacestring from="../ingest-cli/src/main/resources/imgest/page/openapi.yaml" to="openapi.yaml"/>
          <replaceregex pattern="--from=build-cpu \S+" replace="." flags="g"/>
        </tokenfilter>
      </filterchain>
    </copy>
    <copy todir="${project.build.directory}/manual/docs" file="${project.root}/ingest-cli/src/main/resources/imgest/page/openapi.yaml"/>
    <echo file="${project.build.directory}/manual/.dockerignore">*&#10;!bin&#10;!lib&#10;!examples&#10;!LICENSE&#10;!THIRD-PARTY.txt&#10;</echo>
  </target>
</project>
