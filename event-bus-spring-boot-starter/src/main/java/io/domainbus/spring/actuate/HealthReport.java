package io.domainbus.spring.actuate;

import io.domainbus.EventBus;
import io.domainbus.Health;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The bus's health as Actuator shows it, under either version of Boot. */
record HealthReport(String status, Map<String, Object> details) {
    /** Actuator leaves a status that it does not know out of the overall one, so a dead letter gets no pod restarted. */
    private static final String UNWELL = "DEGRADED";

    static HealthReport of(EventBus bus) {
        Health health = bus.health();
        Map<String, Object> subscriptions = new LinkedHashMap<>();
        health.subscriptions()
                .forEach(each -> subscriptions.put(
                        each.name(),
                        Map.of("lag", each.lag().events(), "letters", each.letters(), "problems", problems(each))));
        List<Map<String, Object>> sources = health.sources().stream()
                .map(each -> Map.<String, Object>of(
                        "name", each.name(), "backlog", each.backlog().events(), "problems", problems(each)))
                .toList();
        return new HealthReport(
                health.isWell() ? "UP" : UNWELL, Map.of("subscriptions", subscriptions, "sources", sources));
    }

    private static List<Map<String, String>> problems(Health.Part part) {
        return part.problems().stream()
                .map(each ->
                        Map.of("kind", each.kind().name(), "since", each.since().toString(), "reason", each.reason()))
                .toList();
    }
}
