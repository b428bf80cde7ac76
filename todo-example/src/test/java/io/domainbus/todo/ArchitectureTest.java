package io.domainbus.todo;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.domainbus.todo");
    private static final DescribedPredicate<JavaClass> PLAIN_JAVA =
            resideInAnyPackage("java.lang..", "java.util..", "java.time..", "java.io", "org.jspecify..");

    @Test
    void theDomainKnowsOnlyWhatMakesAnEvent() {
        classes()
                .that()
                .resideInAPackage("..todo.domain")
                .should()
                .onlyDependOnClassesThat(PLAIN_JAVA
                        .or(resideInAnyPackage("..todo.domain"))
                        .or(belongToAnyOf(DomainEvent.class, EventMetadata.class, EventName.class)))
                .check(CODE);
    }

    @Test
    void theApplicationKnowsOnlyTheDomainAndTheBusPorts() {
        classes()
                .that()
                .resideInAPackage("..todo.application")
                .should()
                .onlyDependOnClassesThat(
                        PLAIN_JAVA.or(resideInAnyPackage("..todo.application", "..todo.domain", "io.domainbus")))
                .check(CODE);
    }

    @Test
    void adaptersDoNotKnowEachOther() {
        slices().matching("..todo.adapter.(*)").should().notDependOnEachOther().check(CODE);
    }

    @Test
    void adaptersKnowNeitherTheEngineNorTheCompositionRoot() {
        noClasses()
                .that()
                .resideInAPackage("..todo.adapter..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.domainbus.vertx", "io.domainbus.todo")
                .check(CODE);
    }
}
