/** The ports of Domainbus, with their event and option types. */
@SuppressWarnings("module") // the modules named below are compiled after this one
module io.domainbus {
    requires static org.jspecify;

    exports io.domainbus;
    exports io.domainbus.spi;
    exports io.domainbus.support to
            io.domainbus.core,
            io.domainbus.vertx,
            io.domainbus.micrometer,
            io.domainbus.testkit,
            io.domainbus.sync,
            io.domainbus.json,
            io.domainbus.jackson,
            io.domainbus.jackson3,
            io.domainbus.jdbc,
            io.domainbus.console,
            io.domainbus.spring,
            io.domainbus.kafka;
}
