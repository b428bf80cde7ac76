/** The test bus, AssertJ assertions and a JUnit 5 extension. */
module io.domainbus.testkit {
    requires transitive io.domainbus;
    requires transitive org.assertj.core;
    requires transitive org.junit.jupiter.api;
    requires io.domainbus.core;
    requires org.slf4j;
    requires static com.google.errorprone.annotations;
    requires static org.jspecify;

    exports io.domainbus.testkit;
}
