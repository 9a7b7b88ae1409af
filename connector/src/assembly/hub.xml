<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>hub</id>
  <formats>
    <format>zip</format>
  </formats>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
    </dependencySet>
  </dependencySets>
</assembly>
