<?xml version="1.0" encoding="UTF-8"?>
<project default="package">
  <property name="root" location="../.."/>
  <property name="top" value="rebate-${version}"/>

  <!-- A module that runs as a process: its jar and its classpath, in lib/MODULE. -->
  <macrodef name="classpath-of">
    <attribute name="module"/>
    <sequential>
      <loadfile property="@{module}.jars" srcFile="${root}/tools/@{module}/target/classpath" encoding="UTF-8"/>
      <mappedresources id="@{module}">
        <path path="${root}/tools/@{module}/target/rebate-@{module}-${version}.jar:${@{module}.jars}"/>
        <chainedmapper>
          <flattenmapper/>
          <globmapper from="*" to="${top}/lib/@{module}/*"/>
        </chainedmapper>
      </mappedresources>
    </sequential>
  </macrodef>

  <target name="package">
    <classpath-of module="cli"/>
    <classpath-of module="flink"/>
    <classpath-of module="servers"/>
    <mkdir dir="target"/>
    <delete>
      <fileset dir="target" includes="*.tar.gz"/>
    </delete>
    <tar destfile="target/${top}.tar.gz" compression="gzip" longfile="posix">
      <tarfileset file="${root}/rebate" prefix="${top}/bin" filemode="755"/>
      <tarfileset file="${root}/jobs/target/rebate-jobs.jar" prefix="${top}/jobs"/>
      <tarfileset dir="${root}" includes="conf/** docs/** *.md LICENSE" prefix="${top}"/>
      <resources refid="cli"/>
      <resources refid="flink"/>
      <resources refid="servers"/>
    </tar>
  </target>
</project>
