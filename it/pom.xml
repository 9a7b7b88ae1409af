<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rowtap</groupId>
    <artifactId>rowtap-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rowtap-it</artifactId>
  <name>Rowtap integration tests</name>

  <dependencies>
    <dependency>
      <groupId>io.rowtap</groupId>
      <artifactId>rowtap-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <!-- The jar's manifest brings it already, and SLF4J complains of a second copy. -->
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-simple</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Only to have it built first: the tests start its jars in other JVMs. -->
    <dependency>
      <groupId>io.rowtap</groupId>
      <artifactId>stock-kafka</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <rowtap.home>${project.basedir}/..</rowtap.home>
            <rowtap.version>${project.version}</rowtap.version>
            <org.slf4j.simpleLogger.defaultLogLevel>error</org.slf4j.simpleLogger.defaultLogLevel>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
