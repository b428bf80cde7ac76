package io.domainbus.jdbc;

import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.DomainEvent;
import io.domainbus.jdbc.dialect.SqlDialect;
import io.domainbus.jdbc.tx.Schema;
import io.domainbus.jdbc.tx.Sql;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class SchemaTest extends DatabaseTest {
    @Test
    void instancesThatStartTogetherAllSucceed() {
        for (int round = 0; round < 5; round++) {
            String prefix = "round" + round + "_";

            Race.run(
                    6,
                    instance -> database.stores()
                            .tablePrefix(prefix)
                            .build()
                            .useTransaction(tx -> tx.publish(placed("a", 1))));

            assertThat(database.count(prefix + "outbox")).isEqualTo(6);
            assertThat(database.count(prefix + "schema_version")).isEqualTo(Schema.VERSION);
        }
    }

    @Test
    void thePrintedSchemaServesATeamThatRunsItsOwnMigrations() {
        String longest = "x".repeat(32);
        JdbcStores.Builder unmigrated = database.stores().tablePrefix(longest).migrate(false);
        assertThatThrownBy(unmigrated::build)
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("JdbcStores.schema");

        database.execute(JdbcStores.schema(dialect, longest));

        unmigrated.build().useTransaction(tx -> tx.publish(placed("a", 1)));
        assertThat(database.count(longest + "outbox")).isOne();
    }

    @Test
    void aNewerSchemaIsRefused() {
        database.stores().build();
        database.execute("INSERT INTO domainbus_schema_version VALUES (99)");

        assertThatThrownBy(database.stores()::build)
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("99", "newer");
    }

    @Test
    void aTableInTheWayFailsTheMigrationWhole() {
        database.execute("CREATE TABLE domainbus_processed (mine TEXT)");
        assertThatThrownBy(database.stores()::build)
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("domainbus_processed");

        database.execute("DROP TABLE domainbus_processed");

        assertThat(database.stores().build().outbox().size()).isZero();
    }

    @Test
    void prefixesKeepTwoServicesApart() {
        Recorder others = new Recorder();
        JdbcStores other = database.stores().tablePrefix("other_").build();
        commit(placed("mine", 1));
        relay(stores(), new ManualSink());
        relay(other, others);

        other.useTransaction(tx -> tx.publish(placed("theirs", 1)));

        assertThat(others.await(1)).extracting(DomainEvent::aggregateId).containsExactly("theirs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "1a",
                "a b",
                "a;--",
                "a\"",
                "public.",
                "Upper",
                "a\n",
                "é",
                "a23456789012345678901234567890123"
            })
    void aPrefixThatIsNotAPlainNameIsRefused(String prefix) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> database.stores().tablePrefix(prefix))
                .withMessageContaining("prefix");
        assertThatIllegalArgumentException().isThrownBy(() -> JdbcStores.schema(dialect, prefix));
    }

    @Test
    void storesThatCouldNotWorkAreRefusedWithTheReason() {
        assertThatThrownBy(JdbcStores.builder(database.pool)::build).hasMessageContaining("codec");
        assertThatThrownBy(() -> buildOn("jdbc:sqlite::memory:")).hasMessageContaining("in-memory");
        assertThatThrownBy(() -> buildOn("jdbc:sqlite:" + folder.resolve("missing/app.db")))
                .hasMessageContaining("Cannot connect");
    }

    @Test
    void thePrintedUpgradeBringsVersionOneUpToDate() {
        String whole = JdbcStores.schema(dialect, "old_");
        String upgrade = JdbcStores.schema(dialect, "old_", 1);
        JdbcStores.Builder unmigrated = database.stores().tablePrefix("old_").migrate(false);
        database.execute(whole.substring(0, whole.length() - upgrade.length()));
        assertThatThrownBy(unmigrated::build).hasMessageContaining("JdbcStores.schema(dialect, prefix, 1)");

        database.execute(upgrade);

        assertThat(unmigrated.build().outbox().size()).isZero();
    }

    @Test
    @OnlyOnPostgres
    void theTablesStayInTheirSchemaWhateverAConnectionsPathIs() {
        String first = database.column("SELECT current_schema()").get(0);
        String second = first + " \"Two\"";
        closeLater(() -> database.execute("DROP SCHEMA IF EXISTS " + SqlDialect.quoted(second) + " CASCADE"));
        JdbcStores own = stores();
        JdbcStores other = database.stores().schema(second).build();

        own.useTransaction(tx -> {
            new Sql(tx.connection(), UnaryOperator.identity())
                    .script("SET LOCAL search_path = " + SqlDialect.quoted(second));
            tx.publish(placed("a", 1));
        });

        assertThat(List.of(own.outbox().size(), other.outbox().size())).containsExactly(1L, 0L);
    }

    @Test
    @OnlyOnPostgres
    void tablesFurtherAlongTheSearchPathAreNeitherSharedNorAbandonedUnasked() {
        commit(placed("a", 1));
        String shared = database.column("SELECT current_schema()").get(0);
        DataSource tenant = closeLater(TestDatabase.pool(database.url.replace(shared, "public," + shared)));
        JdbcStores.Builder builder = JdbcStores.builder(tenant).codec(TestDatabase.CODEC);

        assertThatIllegalArgumentException().isThrownBy(builder::build).withMessageContainingAll(shared, "schema(");

        assertThat(builder.schema(shared).build().outbox().size()).isOne();
    }

    private static void buildOn(String url) {
        JdbcStores.builder(new DriverManagerDataSource(url))
                .codec(TestDatabase.CODEC)
                .build();
    }
}
