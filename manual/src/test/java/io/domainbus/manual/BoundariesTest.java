package io.domainbus.manual;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundariesTest {
    private static final JavaClasses LIBRARIES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.domainbus");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    io.domainbus              | io.domainbus.support
    io.domainbus.support      | io.domainbus
    io.domainbus.spi          | io.domainbus
    io.domainbus.core..       | org.slf4j..
    io.domainbus.vertx..      | io.domainbus.core io.domainbus.core.support io.vertx.core io.vertx.core.file org.slf4j..
    io.domainbus.micrometer.. | io.micrometer..
    io.domainbus.testkit..    | io.domainbus.core org.assertj.. org.junit.. org.slf4j..
    io.domainbus.console..    | com.sun.net.httpserver org.slf4j..
    io.domainbus.sync..       | org.slf4j..
    io.domainbus.json..       | io.domainbus.spi
    io.domainbus.jackson..    | io.domainbus.json com.fasterxml.jackson..
    io.domainbus.jackson3     | io.domainbus.json com.fasterxml.jackson.annotation tools.jackson..
    io.domainbus.jdbc..       | io.domainbus.core io.domainbus.core.support io.domainbus.sync org.slf4j.. org.springframework..
    io.domainbus.spring..     | io.domainbus.console io.domainbus.core io.domainbus.core.annotation io.domainbus.jackson io.domainbus.jackson3 io.domainbus.jdbc io.domainbus.micrometer io.domainbus.testkit io.domainbus.vertx io.micrometer.. io.vertx.core jakarta.servlet.. org.aopalliance.. org.junit.. org.slf4j.. org.springframework..
    io.domainbus.kafka..      | org.apache.kafka.. org.slf4j..
    """)
    void aLibraryUsesOnlyTheApiAndWhatItAdapts(String library, String others) {
        String allowed =
                "java.. javax.. org.jspecify.. com.google.errorprone.. io.domainbus io.domainbus.spi io.domainbus.support "
                        + library + " " + others;
        classes()
                .that()
                .resideInAPackage(library)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed.split(" ", -1))
                .check(LIBRARIES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    support    | support
    annotation | support
            health     | support
    dispatch   | support
    publish    | support dispatch
    deadletter | support dispatch
            source     | support dispatch
    """)
    void aPartOfTheEngineKnowsOnlyThoseBelowIt(String part, String below) {
        String[] known = Stream.of((part + " " + below).split(" ", -1))
                .map(each -> "io.domainbus.core." + each)
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage(known[0])
                .should()
                .dependOnClassesThat(resideInAPackage("io.domainbus.core..").and(not(resideInAnyPackage(known))))
                .check(LIBRARIES);
    }

    @Test
    void nothingUsesTheInternalsOfVertx() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.vertx..internal..", "io.vertx..impl..", "io.netty..")
                .check(LIBRARIES);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.(**)").should().beFreeOfCycles().check(LIBRARIES);
    }
}
