/** The engine, and the bus that runs it on the JDK's threads. */
@SuppressWarnings("module") // the adapters are compiled after this module
module io.domainbus.core {
    requires transitive io.domainbus;
    requires org.slf4j;
    requires static com.google.errorprone.annotations;
    requires static org.jspecify;

    exports io.domainbus.core;
    exports io.domainbus.core.annotation to
            io.domainbus.spring;
    exports io.domainbus.core.support to
            io.domainbus.vertx,
            io.domainbus.jdbc;
}
