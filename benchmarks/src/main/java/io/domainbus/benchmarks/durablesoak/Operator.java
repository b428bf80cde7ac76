package io.domainbus.benchmarks.durablesoak;

import io.domainbus.benchmarks.durablesoak.audit.Audit;
import io.domainbus.benchmarks.durablesoak.audit.TableSizes;
import io.domainbus.benchmarks.durablesoak.audit.Verdict;
import io.domainbus.benchmarks.durablesoak.service.Books;
import io.domainbus.benchmarks.durablesoak.service.Subscriber;
import io.domainbus.benchmarks.soak.Footprint;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.StoreException;
import io.domainbus.jdbc.StoredSubscription;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.dao.DataAccessException;

/** Looks after the service: has it audited, measures it, retires what a release has dropped, and sees it drain. */
final class Operator {
    /** From this length on, the tables have levelled off within the first quarter. */
    private static final Duration LONG_RUN = Books.MARK_RETENTION.multipliedBy(4);

    private final JdbcStores stores;
    private final Audit audit;
    private final Fleet fleet;
    private final Report report;
    private final Footprint footprint = new Footprint();
    private final TableSizes tables = new TableSizes();

    Operator(JdbcStores stores, Audit audit, Fleet fleet, Report report) {
        this.stores = stores;
        this.audit = audit;
        this.fleet = fleet;
        this.report = report;
    }

    void makeRound() {
        try {
            audit.catchUp();
            retire();
            ageCrashedInstances();
            Map<String, Long> rows = stores.inTransaction(tx -> TableSizes.measure(Books.on(tx.connection())));
            Footprint.Sample sample = fleet.veteran().measure();
            tables.add(rows);
            footprint.add(sample);
            report.say(audit.count(Verdict.IN_ORDER) + " handled, " + sample + ", rows " + rows);
        } catch (StoreException | DataAccessException outage) {
            report.say("The database does not answer: " + outage.getMessage());
        } catch (IOException | RuntimeException failure) {
            report.violation(failure.toString());
        }
    }

    private void retire() {
        for (StoredSubscription stored : stores.subscriptions().list()) {
            if (!stored.present() && Subscriber.isGoneForGood(stored.name(), fleet.release())) {
                try {
                    stores.subscriptions().retire(stored.name());
                } catch (IllegalStateException stillAwaited) {
                    report.say(stillAwaited.getMessage() + "; trying again later");
                }
            }
        }
    }

    /** The relay remembers a crashed instance for an hour. This makes it a minute, so that a run sees the rows go. */
    private void ageCrashedInstances() {
        long minuteAgo = System.currentTimeMillis() - 60_000;
        stores.useTransaction(tx -> Books.on(tx.connection())
                .update("UPDATE domainbus_instances SET expires_at = 0 WHERE expires_at < ?", minuteAgo));
    }

    /** Waits until nothing is owed, for as long as the handlers get anywhere. */
    void awaitDrained(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (System.nanoTime() - deadline < 0) {
            try {
                hurryLetters();
                if (audit.catchUp() > 0) {
                    deadline = System.nanoTime() + patience.toNanos();
                } else if (owed().isEmpty()) {
                    return;
                }
            } catch (StoreException | DataAccessException outage) {
                report.say("The database does not answer: " + outage.getMessage());
            }
            Thread.sleep(250);
        }
    }

    /** Only those that would be redriven anyway, so one that has been forgotten stays. */
    private void hurryLetters() {
        stores.useTransaction(tx ->
                Books.on(tx.connection()).update("UPDATE domainbus_dead_letters SET due_at = 0 WHERE due_at > 0"));
    }

    private List<String> owed() {
        List<String> owed = new ArrayList<>();
        Map<String, Long> letters = stores.deadLetters().countsBySubscription();
        for (Subscriber subscriber : Subscriber.of(fleet.release())) {
            owed.addAll(audit.unfinished(subscriber));
            if (letters.containsKey(subscriber.name())) {
                owed.add("'" + subscriber.name() + "' has " + letters.get(subscriber.name()) + " letters left");
            }
        }
        return owed;
    }

    /** For when the service has stopped. */
    void conclude(Duration length) {
        audit.catchUp();
        owed().forEach(report::violation);
        for (Verdict verdict : Verdict.values()) {
            report.say("%,12d %s".formatted(audit.count(verdict), verdict.meaning()));
        }
        if (audit.count(Verdict.IN_ORDER) == 0) {
            report.violation("Nothing was handled");
        }
        report.say(footprint.trend());
        report.say(tables.trend());
        if (length.compareTo(LONG_RUN) < 0) {
            report.say("Growth is judged only in a run of " + LONG_RUN.toMinutes() + " minutes or more");
        } else {
            footprint.growth().ifPresent(report::violation);
            tables.grown().forEach(table -> report.violation("Leaked: the table " + table + " has grown"));
        }
    }
}
