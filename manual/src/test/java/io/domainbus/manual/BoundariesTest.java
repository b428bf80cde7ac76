package io.domainbus.manual;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundariesTest {
    private static final JavaClasses LIBRARIES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.domainbus");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    io.domainbus           | io.domainbus.support
    io.domainbus.support   | io.domainbus
    io.domainbus.vertx..   | io.vertx.. io.netty.. io.micrometer.. org.slf4j..
    io.domainbus.testkit.. | io.domainbus.vertx org.assertj.. org.junit.. org.slf4j..
    io.domainbus.sync..    | io.domainbus.spi org.slf4j..
    io.domainbus.json..    | io.domainbus.spi
    io.domainbus.jackson.. | io.domainbus.json com.fasterxml.jackson..
    io.domainbus.jackson3  | io.domainbus.json com.fasterxml.jackson.annotation tools.jackson..
    io.domainbus.jdbc..    | io.domainbus.sync org.slf4j..
    io.domainbus.kafka..   | org.apache.kafka.. org.slf4j..
    """)
    void aLibraryUsesOnlyTheApiAndWhatItAdapts(String library, String others) {
        String allowed = "java.. javax.. org.jspecify.. com.google.errorprone.. io.domainbus io.domainbus.support "
                + library + " " + others;
        classes()
                .that()
                .resideInAPackage(library)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed.split(" ", -1))
                .check(LIBRARIES);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.(**)").should().beFreeOfCycles().check(LIBRARIES);
    }
}
