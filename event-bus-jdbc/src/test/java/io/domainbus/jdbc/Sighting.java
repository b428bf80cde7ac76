package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import java.util.ArrayList;
import java.util.List;

/** An event as a writer has committed it, or as a subscription has handled it. */
record Sighting(String by, String aggregate, long version, String type) {
    static final String WRITER = "writer";

    static Sighting of(String by, DomainEvent event) {
        return new Sighting(
                by,
                event.aggregateId(),
                event.aggregateVersion(),
                event.getClass().getSimpleName());
    }

    static Sighting parse(String line) {
        String[] words = line.split(" ", -1);
        return new Sighting(words[0], words[1], Long.parseLong(words[2]), words[3]);
    }

    String line() {
        return by + " " + aggregate + " " + version + " " + type;
    }

    /**
     * Says what is wrong with the versions of one aggregate that a subscription has seen.
     *
     * @param owed the versions that it must have seen
     * @param optional those that it may have seen besides
     */
    static List<String> faults(List<Long> seen, List<Long> owed, List<Long> optional, boolean mayRepeat) {
        List<Long> firsts = seen.stream().distinct().toList();
        List<Long> sorted = firsts.stream().sorted().toList();
        List<String> faults = new ArrayList<>();
        if (!seen.containsAll(owed)) {
            faults.add("lost");
        }
        if (!seen.stream().allMatch(version -> owed.contains(version) || optional.contains(version))) {
            faults.add("never committed");
        }
        if (!firsts.equals(sorted)) {
            faults.add("reordered");
        }
        if (!mayRepeat && seen.size() > firsts.size()) {
            faults.add("repeated");
        }
        List<Long> seenOwed = seen.stream().filter(owed::contains).toList();
        if (seenOwed.stream().anyMatch(version -> version > seenOwed.get(seenOwed.size() - 1))) {
            faults.add("ended on an older event");
        }
        return faults;
    }
}
