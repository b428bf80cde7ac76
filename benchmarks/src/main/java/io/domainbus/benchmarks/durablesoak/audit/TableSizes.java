package io.domainbus.benchmarks.durablesoak.audit;

import static java.util.Objects.requireNonNull;

import io.domainbus.jdbc.JdbcStores;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.JdbcTemplate;

/** The rows of the stores' tables over a run. A steady leak triples a table's floor from the second quarter to the last. */
public final class TableSizes {
    private static final List<String> TABLES = List.of(
            "outbox", "log", "passed", "dead_letters", "processed", "subscriptions", "instances", "declarations");

    /** The rest of the log rightly grows for as long as a subscription is absent. */
    private static final String PASSED_BY_ALL =
            " WHERE position <= (SELECT min(position) FROM domainbus_subscriptions)";

    private static final int ALLOWANCE = 50;

    private final List<Map<String, Long>> samples = new ArrayList<>();

    public static Map<String, Long> measure(JdbcTemplate sql) {
        Map<String, Long> rows = new LinkedHashMap<>();
        for (String table : TABLES) {
            String count = "SELECT count(*) FROM " + JdbcStores.DEFAULT_TABLE_PREFIX + table
                    + (table.equals("log") ? PASSED_BY_ALL : "");
            rows.put(table, requireNonNull(sql.queryForObject(count, Long.class)));
        }
        return rows;
    }

    public void add(Map<String, Long> sample) {
        samples.add(sample);
    }

    public String trend() {
        return samples.size() < 4
                ? "Too few samples to judge the tables"
                : TABLES.stream()
                        .map(table -> table + " " + floor(table, 1) + " and " + floor(table, 3))
                        .collect(Collectors.joining(", ", "Fewest rows in the second quarter and in the last: ", ""));
    }

    public List<String> grown() {
        return TABLES.stream()
                .filter(table -> floor(table, 3) > 2 * floor(table, 1) + ALLOWANCE)
                .toList();
    }

    private long floor(String table, int quarter) {
        return Collections.min(
                samples.subList(samples.size() * quarter / 4, samples.size() * (quarter + 1) / 4).stream()
                        .map(sample -> requireNonNull(sample.get(table)))
                        .toList());
    }
}
