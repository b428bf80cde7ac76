package io.domainbus;

import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** Dead letters on the heap, indexed by position, event id and aggregate. */
final class InMemoryDeadLetterQueue implements DeadLetterQueue {
    private final int capacity;
    private final Map<String, Letters> bySubscription = new HashMap<>();
    private final Letters none = new Letters();
    private long lastPosition;

    InMemoryDeadLetterQueue(int capacity) {
        this.capacity = capacity;
    }

    @Override
    public synchronized void add(DeadLetter letter) {
        Letters letters = bySubscription.computeIfAbsent(letter.subscription(), name -> new Letters());
        DeadLetter stored = letters.byId.get(letter.event().eventId());
        if (stored != null) {
            letters.remove(stored);
        } else if (letters.byId.size() >= capacity) {
            throw new EventBusException(
                    "The in-memory dead-letter queue is full: subscription '%s' has %d letters. Redrive or discard some."
                            .formatted(Text.line(letter.subscription()), capacity));
        }
        letters.put(letter.at(stored != null ? stored.position() : ++lastPosition));
    }

    @Override
    public synchronized boolean park(DeadLetter letter) {
        Letters letters = of(letter.subscription());
        if (!letters.byAggregate.containsKey(letter.event().aggregateId())) {
            return false;
        }
        if (!letters.byId.containsKey(letter.event().eventId())) {
            add(letter);
        }
        return true;
    }

    @Override
    public synchronized boolean remove(String subscription, UUID eventId) {
        Letters letters = of(subscription);
        DeadLetter stored = letters.byId.get(eventId);
        if (stored == null) {
            return false;
        }
        letters.remove(stored);
        if (letters.byId.isEmpty()) {
            bySubscription.remove(subscription);
        }
        return true;
    }

    @Override
    public synchronized Optional<DeadLetter> find(String subscription, UUID eventId) {
        return Optional.ofNullable(of(subscription).byId.get(eventId));
    }

    @Override
    public synchronized List<DeadLetter> lettersOf(String subscription, String aggregateId, int limit) {
        return first(limit, of(subscription).byAggregate.getOrDefault(aggregateId, Collections.emptyNavigableMap()));
    }

    @Override
    public synchronized List<Backlog> backlogs(String subscription) {
        return of(subscription).byAggregate.values().stream()
                .map(letters -> new Backlog(letters.firstEntry().getValue(), letters.size()))
                .sorted(Comparator.comparingLong(backlog -> backlog.first().position()))
                .toList();
    }

    @Override
    public synchronized List<DeadLetter> list(String subscription, long afterPosition, int limit) {
        return first(limit, of(subscription).byPosition.tailMap(afterPosition, false));
    }

    @Override
    public synchronized Map<String, Long> countsBySubscription() {
        Map<String, Long> counts = new TreeMap<>();
        bySubscription.forEach((name, letters) -> counts.put(name, (long) letters.byId.size()));
        return Collections.unmodifiableMap(counts);
    }

    private Letters of(String subscription) {
        return bySubscription.getOrDefault(subscription, none);
    }

    private static List<DeadLetter> first(int limit, Map<Long, DeadLetter> letters) {
        Checks.atLeast(0, limit, "limit");
        List<DeadLetter> page = new ArrayList<>();
        // Not a stream: it would count the whole of a tail map first.
        for (Iterator<DeadLetter> each = letters.values().iterator(); each.hasNext() && page.size() < limit; ) {
            page.add(each.next());
        }
        return Collections.unmodifiableList(page);
    }

    private static final class Letters {
        final NavigableMap<Long, DeadLetter> byPosition = new TreeMap<>();
        final Map<UUID, DeadLetter> byId = new HashMap<>();
        final Map<String, NavigableMap<Long, DeadLetter>> byAggregate = new HashMap<>();

        void put(DeadLetter letter) {
            byPosition.put(letter.position(), letter);
            byId.put(letter.event().eventId(), letter);
            byAggregate
                    .computeIfAbsent(letter.event().aggregateId(), id -> new TreeMap<>())
                    .put(letter.position(), letter);
        }

        void remove(DeadLetter letter) {
            byPosition.remove(letter.position());
            byId.remove(letter.event().eventId());
            byAggregate.computeIfPresent(letter.event().aggregateId(), (id, letters) -> {
                letters.remove(letter.position());
                return letters.isEmpty() ? null : letters;
            });
        }
    }
}
