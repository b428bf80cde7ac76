package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.zaxxer.hikari.HikariDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Under the settings that people give a driver, a pool or a server, every store works, or the stores are refused. */
class SettingsTest extends DatabaseTest {
    @ParameterizedTest
    @ValueSource(strings = {"READ_COMMITTED", "REPEATABLE_READ", "SERIALIZABLE"})
    @OnlyOn({Dialect.POSTGRESQL, Dialect.MARIADB, Dialect.H2})
    void aPoolWithAutoCommitOffWorksAtAnyIsolationLevel(String level) {
        HikariDataSource pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(database.url);
        pool.setAutoCommit(false);
        pool.setTransactionIsolation("TRANSACTION_" + level);

        Workout.run(() -> JdbcStores.builder(pool));
    }

    @Test
    @OnlyOn({Dialect.MARIADB, Dialect.H2})
    void aPoolThatReadsWhatIsNotCommittedIsRefused() {
        HikariDataSource pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(database.url);
        pool.setTransactionIsolation("TRANSACTION_READ_UNCOMMITTED");

        assertRefused(JdbcStores.builder(pool), "READ UNCOMMITTED");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "preferQueryMode=simple",
                "reWriteBatchedInserts=true",
                "autosave=always",
                "autosave=always&cleanupSavepoints=true",
                "stringtype=unspecified",
                "prepareThreshold=0"
            })
    @OnlyOnPostgres
    void postgresWorksUnderItsDriversSettings(String options) {
        workOutOn(database.url + "&" + options);
    }

    @Test
    @OnlyOnPostgres
    @EnabledIfEnvironmentVariable(named = "DOMAINBUS_PGBOUNCER_URL", matches = ".+")
    void postgresWorksBehindPgBouncerInTransactionMode() {
        HikariDataSource pool = closeLater(TestDatabase.pool(System.getenv("DOMAINBUS_PGBOUNCER_URL")));
        String schema = database.anotherSchema("_pooled");

        Workout.run(() -> JdbcStores.builder(pool).schema(schema));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "useServerPrepStmts=true",
                "useServerPrepStmts=false",
                "useBulkStmts=true&rewriteBatchedStatements=true",
                "sessionVariables=sql_mode='ANSI,NO_BACKSLASH_ESCAPES,ONLY_FULL_GROUP_BY,TRADITIONAL'",
                "sessionVariables=sql_mode='',time_zone='-11:00',group_concat_max_len=4,default_storage_engine=MyISAM",
                "sessionVariables=innodb_snapshot_isolation=ON"
            })
    @OnlyOn(Dialect.MARIADB)
    void mariaDbWorksUnderItsDriversAndSessionsSettings(String options) {
        workOutOn(database.url + "&" + options);
    }

    @Test
    @OnlyOn(Dialect.MARIADB)
    void mariaDbNeedsItsDatabaseNamedInTheUrlOrTheBuilder() {
        HikariDataSource pool = closeLater(TestDatabase.pool(TestDatabase.FLAVOUR.url(folder, "")));
        String schema = database.anotherSchema("_named");
        assertRefused(JdbcStores.builder(pool), "schema(");

        Workout.run(() -> JdbcStores.builder(pool).schema(schema));
    }

    @ParameterizedTest
    @CsvSource({"useAffectedRows=true, useAffectedRows", "sessionVariables=sql_mode=EMPTY_STRING_IS_NULL, sql_mode"})
    @OnlyOn(Dialect.MARIADB)
    void mariaDbIsRefusedWhereItWouldGoWrong(String options, String reason) {
        assertRefused(JdbcStores.builder(new DriverManagerDataSource(database.url + "&" + options)), reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DEFAULT_NULL_ORDERING=HIGH",
                ";MODE=MySQL;DATABASE_TO_LOWER=TRUE;IGNORECASE=TRUE",
                ";MODE=MariaDB;DATABASE_TO_UPPER=FALSE;TIME ZONE=-11:00"
            })
    @OnlyOn(Dialect.H2)
    void h2WorksInMemoryAndInItsCompatibilityModes(String options) {
        workOutOn(closeLater(new TestDatabase(folder, Flavour.H2_MEMORY, options)).url);
    }

    @ParameterizedTest
    @CsvSource({
        "mem:, DB_CLOSE_DELAY=-1",
        "mem:;DB_CLOSE_DELAY=-1, Give it a name",
        "mem:fleeting, DB_CLOSE_DELAY=-1",
        "async:%s, WRITE_DELAY=0",
        "file:%s;WRITE_DELAY=0, jdbc:h2:async:",
        "async:%s;WRITE_DELAY=0;COLLATION=ENGLISH STRENGTH PRIMARY, COLLATION",
        "async:%s;WRITE_DELAY=0;MODE=Oracle, Oracle"
    })
    @OnlyOn(Dialect.H2)
    void h2IsRefusedWhereItWouldLoseEvents(String url, String reason) {
        assertRefused(
                JdbcStores.builder(new DriverManagerDataSource(
                        "jdbc:h2:" + url.replace("%s", folder.resolve("app").toString()))),
                reason);
    }

    @Test
    @OnlyOn(Dialect.H2)
    void h2OutlivesAnInterruptedWriter() {
        stores().useTransaction(tx -> {
            tx.publish(placed("a", 1));
            Thread.currentThread().interrupt();
        });
        Thread.interrupted();

        commit(placed("a", 2));

        assertThat(stores().outbox().size()).isEqualTo(2);
    }

    private void workOutOn(String url) {
        HikariDataSource pool = closeLater(TestDatabase.pool(url));
        Workout.run(() -> JdbcStores.builder(pool));
    }

    private static void assertRefused(JdbcStores.Builder builder, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(builder.codec(TestDatabase.CODEC)::build)
                .withMessageContaining(reason);
    }
}
