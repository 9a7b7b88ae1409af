package io.rowtap;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** Every package under io.rowtap. Each may use only those before it. */
    private static final List<String> ORDER =
            List.of(("text settings token path row detect format decode sql offset retry storage keyed source tls ssh"
                            + " http aws http.auth storage.remote paging source.rest source.files source.document rsd.syntax rsd.vendor rsd.run rsd"
                            + " mark slice sent mode output state plan engine preview connect avro json")
                    .split(" ", -1));

    private static final int MOST_CLASSES = 24;
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importUrl(
                    RowtapException.class.getProtectionDomain().getCodeSource().getLocation());

    private static int rank(JavaClass type) {
        String name = type.getPackageName().replaceFirst("^io\\.rowtap\\.?", "");
        assertThat(name.isEmpty() || ORDER.contains(name))
                .as("the package %s has a place in the order", name)
                .isTrue();
        return ORDER.indexOf(name);
    }

    private static Stream<Dependency> dependenciesOn(String prefix) {
        return CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(dependency ->
                        dependency.getTargetClass().getPackageName().startsWith(prefix));
    }

    /** An order without exceptions also rules out cycles. */
    @Test
    void packagesDependOneWay() {
        assertThat(dependenciesOn("io.rowtap").toList())
                .isNotEmpty()
                .filteredOn(dependency -> rank(dependency.getTargetClass()) > rank(dependency.getOriginClass()))
                .isEmpty();
    }

    @Test
    void eachPackageIsSmallAndSaysWhatBelongsInIt() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            assertThat(files.filter(Files::isRegularFile).collect(Collectors.groupingBy(Path::getParent)))
                    .isNotEmpty()
                    .allSatisfy((folder, sources) -> assertThat(sources)
                            .contains(folder.resolve("package-info.java"))
                            .hasSizeLessThanOrEqualTo(MOST_CLASSES + 1));
        }
    }

    @Test
    void noNameIsUsedTwice() {
        assertThat(CLASSES.stream().map(JavaClass::getSimpleName).filter(name -> name.matches("[A-Z]\\w*")))
                .doesNotHaveDuplicates();
    }

    @Test
    void theEngineKnowsNothingOfKafka() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.rowtap.connect..", "io.rowtap.avro..", "io.rowtap.json..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(CLASSES);
    }

    /** Kafka marks the classes that it keeps compatible. Its JsonConverter has no mark, but workers' configs name it. */
    @Test
    void onlyKafkasPublicClassesAreUsed() {
        assertThat(dependenciesOn("org.apache.kafka")
                        .map(dependency -> dependency
                                .getTargetClass()
                                .getBaseComponentType()
                                .reflect()
                                .getNestHost())
                        .distinct()
                        .toList())
                .isNotEmpty()
                .filteredOn(type ->
                        !type.isAnnotationPresent(org.apache.kafka.common.annotation.InterfaceAudience.Public.class))
                .map(Class::getName)
                .containsExactly("org.apache.kafka.connect.json.JsonConverter");
    }
}
