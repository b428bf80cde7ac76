package io.domainbus.benchmarks.durablesoak.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.benchmarks.durablesoak.servers.Sqlite;
import io.domainbus.benchmarks.durablesoak.service.Books;
import io.domainbus.benchmarks.durablesoak.service.Subscriber;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** An account has four events. Release 1 wrote the first two, and release 2 the others. */
class AuditTest {
    private final List<String> findings = new ArrayList<>();
    private HikariDataSource pool;
    private JdbcTemplate sql;
    private Audit audit;
    private long clock;

    @BeforeEach
    void open(@TempDir Path folder) {
        Sqlite server = new Sqlite(folder);
        pool = Books.pool(server.url(0), 2);
        sql = new JdbcTemplate(pool);
        Books.create(sql, server.serialKey());
        sql.update("UPDATE accounts SET version = 4, newest_release = 2 WHERE account = 'account-0'");
        audit = new Audit(Books.stores(pool), unused -> {}, findings::add);
    }

    @AfterEach
    void close() {
        pool.close();
    }

    @ParameterizedTest
    @CsvSource({"once, 1 2 3 4", "plain, 1 2 3 2 3 4", "added-2, 3 4", "added-2, 2 3 4", "added-3, ''"})
    void acceptsWhatIsPromised(String subscriber, String versions) {
        assertThat(findingsOf(subscriber, versions)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "once, 1 2 4, LOST",
        "plain, 2 3 4, LOST",
        "added-2, 4, LOST",
        "plain, 1 2 3, ended on 3",
        "seasonal, '', ended on 0",
        "added-2, '', ended on 0",
        "once, 1 3 2 4, REORDERED",
        "async, 1 3 2 3 4, REORDERED",
        "plain, 1 2 3 1 4, REORDERED",
        "plain, 1 2 3 4 2 3, ended on 3",
        "once, 1 2 2 3 4, TWICE",
        "once-batch, 1 2 3 2 3 4, TWICE",
        "once, 1 2 3 4 5, ended on 5"
    })
    void findsAnEventThatIsLostReorderedOrAppliedTwice(String subscriber, String versions, String finding) {
        assertThat(findingsOf(subscriber, versions)).anyMatch(each -> each.contains(finding));
    }

    @ParameterizedTest
    @CsvSource({"plain, 1 4 2 3 4, true", "plain, 1 2 4, false", "once, 1 4 2 3 4, false"})
    void aFailOverExcusesNoLossAndNothingThatTakesEffectOnce(String subscriber, String versions, boolean passes) {
        audit.failOverAt(Long.MAX_VALUE);

        assertThat(findingsOf(subscriber, versions).isEmpty()).isEqualTo(passes);
    }

    @Test
    void aCallOfTheFormerHolderMayEndLate() {
        findingsOf("plain", "1 2 3");
        findings.clear();
        write("plain", 1, 0, 2);

        assertThat(findingsOf("plain", "4")).isEmpty();
        assertThat(audit.count(Verdict.OVERTAKEN)).isOne();
    }

    @Test
    void aTableThatGrowsSteadilyIsFoundAndOneThatSwingsIsNot() {
        TableSizes sizes = new TableSizes();
        for (long round = 0; round < 40; round++) {
            var rows = TableSizes.measure(sql);
            rows.put("log", 100 + 1_000 * (round % 5));
            rows.put("passed", 10 * round);
            sizes.add(rows);
        }

        assertThat(sizes.grown()).containsExactly("passed");
    }

    private List<String> findingsOf(String subscriber, String versions) {
        for (String version : versions.isEmpty() ? new String[0] : versions.split(" ", -1)) {
            write(subscriber, Long.parseLong(version), ++clock, 1);
            if (clock % 2 == 0) { // so that some are judged together, and some against a stored place
                audit.catchUp();
            }
        }
        audit.catchUp();
        findings.addAll(audit.unfinished(Subscriber.named(subscriber)));
        return findings;
    }

    private void write(String subscriber, long version, long started, long process) {
        sql.update(
                "INSERT INTO journal VALUES (NULL, ?, 'account-0', ?, ?, 1, ?, ?)",
                subscriber,
                version,
                version / 2,
                started,
                process);
    }
}
