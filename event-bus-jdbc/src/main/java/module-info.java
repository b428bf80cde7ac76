/** The transactional outbox and the durable stores, on PostgreSQL, MariaDB, SQLite and H2. */
module io.domainbus.jdbc {
    requires transitive io.domainbus;
    requires transitive java.sql;
    requires io.domainbus.core;
    requires org.slf4j;
    requires static io.domainbus.sync;
    requires static org.jspecify;
    requires static com.google.errorprone.annotations;

    exports io.domainbus.jdbc;
}
