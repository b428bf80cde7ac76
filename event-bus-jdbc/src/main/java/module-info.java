/** The transactional outbox and the durable stores. */
module io.domainbus.jdbc {
    requires transitive io.domainbus;
    requires transitive java.sql;
    requires io.domainbus.core;
    requires org.slf4j;
    requires static io.domainbus.sync;
    requires static spring.jdbc;
    requires static spring.tx;
    requires static org.jspecify;
    requires static com.google.errorprone.annotations;

    exports io.domainbus.jdbc;
}
