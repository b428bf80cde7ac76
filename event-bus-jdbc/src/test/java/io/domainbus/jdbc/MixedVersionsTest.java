package io.domainbus.jdbc;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Three {@link Release}s under load. Each round has aggregates of its own and a few faults, and is checked once it has drained.
 * {@code -Ddomainbus.rounds=50 -Ddomainbus.seed=2} gives a long run.
 */
@SharedByProcesses
class MixedVersionsTest extends DatabaseTest {
    private static final long SEED = Long.getLong("domainbus.seed", 1);
    private static final int ROUNDS = Integer.getInteger("domainbus.rounds", 2);
    private static final int EVENTS_PER_BURST = 25;

    private final Random random = new Random(SEED);
    private final ChildJvm[] releases = new ChildJvm[Release.NAMES.size()];
    private final List<Round> rounds = new ArrayList<>();

    private enum Fault {
        STOP,
        UNSUBSCRIBE,
        KILL,
        RESTART_DATABASE
    }

    /** @param unaudited types whose version of "audit" has left of its own accord, so that the others may skip them */
    private record Round(String name, List<Fault> faults, Set<String> unaudited) {
        boolean mayRepeat() {
            return faults.contains(Fault.KILL) || faults.contains(Fault.RESTART_DATABASE);
        }

        Stream<String> aggregates() {
            return IntStream.range(0, Release.AGGREGATES).mapToObj(i -> name + "-" + i);
        }
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void throughKillsStopsAndRestartsNothingIsLostReorderedOrAppliedTwice() throws IOException {
        database.execute("CREATE TABLE accounts (id VARCHAR(20) PRIMARY KEY, version BIGINT)");
        database.execute(TestDatabase.expand("CREATE TABLE sightings (place {id}, line VARCHAR(80))"));
        stores();
        for (int version = 0; version < releases.length; version++) {
            start(version);
        }
        for (ChildJvm release : releases) {
            release.await("started");
        }
        for (int number = 0; number < ROUNDS; number++) {
            Round round = new Round("r" + number, faults(number % 2 == 0), new HashSet<>());
            rounds.add(round);
            play(round);
            awaitDrained(round);
            assertThat(findings()).as("%s of seed %d", round, SEED).isEmpty();
        }
        List<Sighting> all = sightings();
        assertThat(all.stream().map(Sighting::by)).contains("ledger", "billing", "mail", "notes", "search", "audit");
        System.out.printf("%d rounds, %d sightings%n", ROUNDS, all.size());
    }

    @ParameterizedTest
    @CsvSource({
        "1 2 4, true, lost",
        "1 2 3 4 5, true, never committed",
        "1 3 2 4, true, reordered",
        "1 2 3 3 4, false, repeated",
        "1 2 3 4 2 3, true, ended on an older event"
    })
    void theCheckFindsEachKindOfFault(String seen, boolean mayRepeat, String fault) {
        List<Long> versions = Stream.of(seen.split(" ", -1)).map(Long::valueOf).toList();

        assertThat(Sighting.faults(versions, List.of(1L, 2L, 3L, 4L), List.of(), mayRepeat))
                .containsExactly(fault);
    }

    private List<Fault> faults(boolean clean) {
        List<Fault> faults = new ArrayList<>(
                clean
                        ? List.of(Fault.STOP, Fault.UNSUBSCRIBE, Fault.UNSUBSCRIBE)
                        : List.of(
                                Fault.KILL,
                                TestDatabase.mayRestartServer() ? Fault.RESTART_DATABASE : Fault.KILL,
                                Fault.values()[random.nextInt(3)]));
        Collections.shuffle(faults, random);
        return faults;
    }

    private void play(Round round) throws IOException {
        round.aggregates().forEach(id -> database.execute("INSERT INTO accounts VALUES ('" + id + "', 0)"));
        for (Fault fault : round.faults) {
            long enough = database.count("sightings") + 1 + random.nextInt(EVENTS_PER_BURST);
            write(round);
            Await.until("events are flowing", () -> database.count("sightings") >= enough);
            inflict(fault, random.nextInt(releases.length), round);
        }
        for (ChildJvm release : releases) {
            order(release, "rest");
        }
    }

    private void inflict(Fault fault, int version, Round round) throws IOException {
        ChildJvm release = releases[version];
        List<String> names = Release.NAMES.get(version);
        String name = names.get(random.nextInt(names.size()));
        if (fault == Fault.STOP || (fault == Fault.UNSUBSCRIBE && name.equals("audit"))) {
            round.unaudited.add(Release.AUDITED.get(version).getSimpleName());
        }
        switch (fault) {
            case UNSUBSCRIBE -> {
                order(release, "unsubscribe " + name);
                write(round);
                order(release, "rest");
                order(release, "subscribe " + name);
            }
            case STOP, KILL -> {
                if (fault == Fault.STOP) {
                    order(release, "close");
                }
                release.close();
                halveLeaseOf(release);
                start(version);
                write(round);
                releases[version].await("started");
            }
            case RESTART_DATABASE -> {
                TestDatabase.restartServer();
                database.pool.getHikariPoolMXBean().softEvictConnections();
                for (ChildJvm each : releases) {
                    order(each, "rest");
                }
            }
        }
    }

    /** It spares the wait. A shorter lease for all would lapse on a busy machine, and cause repeats in a clean round. */
    private void halveLeaseOf(ChildJvm ended) {
        database.execute("UPDATE domainbus_instances SET expires_at = expires_at - 3000 WHERE id LIKE '%%:%d:%%:%%'"
                .formatted(ended.pid()));
    }

    private void start(int version) throws IOException {
        releases[version] = closeLater(new ChildJvm(
                folder, Release.class, database.url, "" + version, file().toString(), "" + random.nextLong()));
    }

    private void write(Round round) throws IOException {
        for (ChildJvm release : releases) {
            release.tell("write " + round.name + " " + EVENTS_PER_BURST);
        }
    }

    private static void order(ChildJvm release, String command) throws IOException {
        release.tell(command);
        release.await(command);
    }

    private void awaitDrained(Round round) {
        try {
            Await.until(round + " of seed " + SEED + " has drained", this::hasDrained);
        } catch (AssertionError stuck) {
            List<String> errors = database.column("SELECT DISTINCT error_type FROM domainbus_dead_letters");
            throw new AssertionError(
                    stuck.getMessage() + ": " + errors
                            + stores().subscriptions().list(),
                    stuck);
        }
    }

    /** Letters heal by themselves, so this only spares them the wait. */
    private boolean hasDrained() {
        if (database.count("domainbus_dead_letters WHERE due_at > " + (System.currentTimeMillis() + 5_000)) > 0) {
            database.execute("UPDATE domainbus_dead_letters SET due_at = 0 WHERE due_at IS NOT NULL");
        }
        long end = database.count("domainbus_log");
        return noneLags() && stores().deadLetters().size() == 0 && noneLags() && database.count("domainbus_log") == end;
    }

    /** The outbox's size would leave out a subscription whose instances have yet to get back in touch. */
    private boolean noneLags() {
        return stores().subscriptions().list().stream().allMatch(each -> each.lagEvents() == 0);
    }

    private List<String> findings() throws IOException {
        Map<String, List<Sighting>> byAggregate = sightings().stream().collect(groupingBy(Sighting::aggregate));
        List<String> findings = new ArrayList<>();
        for (Round round : rounds) {
            for (String aggregate : round.aggregates().toList()) {
                for (String name : List.of("ledger", "billing", "mail", "notes", "search", "audit")) {
                    check(round, name, byAggregate.getOrDefault(aggregate, List.of()), findings);
                }
            }
        }
        return findings;
    }

    private static void check(Round round, String name, List<Sighting> ofAggregate, List<String> findings) {
        Predicate<String> takes = type -> name.equals("search") || name.equals("audit") || type.equals("Opened");
        Predicate<String> maySkip = type -> name.equals("audit") && round.unaudited.contains(type);
        List<Long> seen = versions(ofAggregate, name, any -> true);
        List<Long> owed = versions(ofAggregate, Sighting.WRITER, takes.and(maySkip.negate()));
        boolean once = name.equals("ledger") || name.equals("billing");
        Sighting.faults(seen, owed, versions(ofAggregate, Sighting.WRITER, maySkip), round.mayRepeat() && !once)
                .forEach(fault -> findings.add("%s: %s saw %s of %s in %s"
                        .formatted(fault, name, seen, owed, ofAggregate.get(0).aggregate())));
    }

    private static List<Long> versions(List<Sighting> all, String by, Predicate<String> type) {
        return all.stream()
                .filter(each -> each.by().equals(by) && type.test(each.type()))
                .map(Sighting::version)
                .toList();
    }

    private List<Sighting> sightings() throws IOException {
        return Stream.of(database.column("SELECT line FROM sightings ORDER BY place"), Files.readAllLines(file()))
                .flatMap(List::stream)
                .map(Sighting::parse)
                .toList();
    }

    private Path file() {
        return folder.resolve("sightings");
    }
}
