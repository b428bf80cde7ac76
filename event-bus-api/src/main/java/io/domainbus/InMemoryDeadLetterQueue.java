package io.domainbus;

import io.domainbus.support.Checks;
import io.domainbus.support.PackedError;
import io.domainbus.support.Text;
import java.time.Instant;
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
import org.jspecify.annotations.Nullable;

/** Dead letters on the heap, indexed by position, event id and aggregate. */
final class InMemoryDeadLetterQueue implements DeadLetterQueue {
    /** An aggregate's share is the room that is left, divided by this. It shrinks as others take theirs. */
    private static final int SHARES = 4;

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
        Stored earlier = letters.byId.get(letter.event().eventId());
        if (earlier != null) {
            letters.remove(earlier);
        } else {
            checkRoom(letters, letter);
        }
        letters.put(new Stored(letter, earlier != null ? earlier.position : ++lastPosition));
    }

    private void checkRoom(Letters letters, DeadLetter letter) {
        int room = capacity - letters.byId.size();
        int own = letters.of(letter.event().aggregateId()).size();
        if (room == 0) {
            throw new EventBusException(
                    "The in-memory dead-letter queue is full: subscription '%s' has %d letters. Redrive or discard some."
                            .formatted(Text.line(letter.subscription()), capacity));
        }
        if (own > Math.max(1, room / SHARES)) {
            throw new EventBusException(
                    "Aggregate '%s' has used its share of the in-memory dead-letter queue, with %d letters in subscription '%s'. Redrive or discard them."
                            .formatted(Text.line(letter.event().aggregateId()), own, Text.line(letter.subscription())));
        }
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
        Stored stored = letters.byId.get(eventId);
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
        return Optional.ofNullable(of(subscription).byId.get(eventId)).map(Stored::letter);
    }

    @Override
    public synchronized List<DeadLetter> lettersOf(String subscription, String aggregateId, int limit) {
        return list(subscription, LetterFilter.aggregate(aggregateId), 0, limit);
    }

    @Override
    public synchronized List<Backlog> backlogs(String subscription) {
        return of(subscription).byAggregate.values().stream()
                .map(letters -> new Backlog(letters.firstEntry().getValue().letter(), letters.size()))
                .sorted(Comparator.comparingLong(backlog -> backlog.first().position()))
                .toList();
    }

    @Override
    public List<DeadLetter> list(String subscription, long afterPosition, int limit) {
        return list(subscription, LetterFilter.ALL, afterPosition, limit);
    }

    @Override
    public synchronized List<DeadLetter> list(String subscription, LetterFilter filter, long afterPosition, int limit) {
        Checks.atLeast(0, limit, "limit");
        Map<Long, Stored> later = of(subscription).candidates(filter).tailMap(afterPosition, false);
        List<DeadLetter> page = new ArrayList<>();
        // Not a stream: it would count the whole of a tail map first.
        for (Iterator<Stored> each = later.values().iterator(); each.hasNext() && page.size() < limit; ) {
            Stored stored = each.next();
            if (filter.picks(stored.event, stored.errorKind)) {
                page.add(stored.letter());
            }
        }
        return Collections.unmodifiableList(page);
    }

    @Override
    public synchronized long count(String subscription, LetterFilter filter) {
        return of(subscription).candidates(filter).values().stream()
                .filter(stored -> filter.picks(stored.event, stored.errorKind))
                .count();
    }

    @Override
    public synchronized Map<String, Long> countsByErrorKind(String subscription, int limit) {
        return ErrorKinds.commonest(
                of(subscription).byPosition.values().stream().map(Stored::errorKind), limit);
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

    /** A letter with its error packed. */
    private record Stored(
            String subscription,
            DomainEvent event,
            @Nullable PackedError error,
            String errorKind,
            Instant attemptedAt,
            int retryCount,
            long position,
            boolean retryable,
            Map<String, String> headers) {

        Stored(DeadLetter letter, long position) {
            this(
                    letter.subscription(),
                    letter.event(),
                    letter.error().map(Stored::pack).orElse(null),
                    letter.errorKind().intern(),
                    letter.attemptedAt(),
                    letter.retryCount(),
                    position,
                    letter.retryable(),
                    letter.headers());
        }

        private static PackedError pack(HandlerError e) {
            return new PackedError(e.handlerName(), e.eventName(), e.eventId(), e.type(), e.message(), e.stackTrace());
        }

        DeadLetter letter() {
            Optional<HandlerError> unpacked = Optional.ofNullable(error).map(each -> each.unpack(HandlerError::new));
            return new DeadLetter(subscription, event, unpacked, attemptedAt, retryCount, position, retryable, headers);
        }
    }

    private static final class Letters {
        final NavigableMap<Long, Stored> byPosition = new TreeMap<>();
        final Map<UUID, Stored> byId = new HashMap<>();
        final Map<String, NavigableMap<Long, Stored>> byAggregate = new HashMap<>();

        NavigableMap<Long, Stored> candidates(LetterFilter filter) {
            return filter.field() == LetterFilter.Field.AGGREGATE_ID ? of(filter.value()) : byPosition;
        }

        NavigableMap<Long, Stored> of(String aggregateId) {
            return byAggregate.getOrDefault(aggregateId, Collections.emptyNavigableMap());
        }

        void put(Stored letter) {
            Long position = letter.position;
            byPosition.put(position, letter);
            byId.put(letter.event.eventId(), letter);
            byAggregate
                    .computeIfAbsent(letter.event.aggregateId(), id -> new TreeMap<>())
                    .put(position, letter);
        }

        void remove(Stored letter) {
            byPosition.remove(letter.position);
            byId.remove(letter.event.eventId());
            byAggregate.computeIfPresent(letter.event.aggregateId(), (id, letters) -> {
                letters.remove(letter.position);
                return letters.isEmpty() ? null : letters;
            });
        }
    }
}
