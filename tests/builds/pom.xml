<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.snowflakeid</groupId>
    <artifactId>snowflakeid-tests</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>snowflakeid-builds</artifactId>
  <description>Real Maven, Gradle and javac builds on the shipped jars</description>

  <dependencies>
    <dependency>
      <groupId>io.github.snowflakeid</groupId>
      <artifactId>snowflakeid-rigs</artifactId>
    </dependency>
    <!-- The tests read every shipped jar, so Maven must build them first. -->
    <dependency>
      <groupId>io.github.snowflakeid</groupId>
      <artifactId>snowflakeid-javac</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.snowflakeid</groupId>
      <artifactId>snowflakeid-junit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.snowflakeid</groupId>
      <artifactId>snowflakeid-processor</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.github.siom79.japicmp</groupId>
      <artifactId>japicmp</artifactId>
      <version>0.27.0</version>
      <scope>test</scope>
    </dependency>
    <!-- The rest is for the builds that the tests start. -->
    <dependency>
      <groupId>org.projectlombok</groupId>
      <artifactId>lombok</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jdt</groupId>
      <artifactId>ecj</artifactId>
      <version>3.42.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- The processors run only in the compilations that the tests start. -->
          <proc>none</proc>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <maven.home>${maven.home}</maven.home>
            <maven.repository>${settings.localRepository}</maven.repository>
            <project.version>${project.version}</project.version>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
