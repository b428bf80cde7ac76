package io.domainbus.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.ProcessedEventStore;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every {@link ProcessedEventStore} promises. */
public abstract class ProcessedEventStoreContract {
    private final UUID id = UUID.randomUUID();

    /** Returns an empty store with room for 1,000 events. Called once for each test, after all its set-up. */
    protected abstract ProcessedEventStore newStore();

    @Test
    void remembersWhatWasAddedAndNothingElse() {
        ProcessedEventStore store = newStore();
        assertThat(store.contains("mail", id)).isFalse();

        store.add("mail", id);

        assertThat(store.contains("mail", id)).isTrue();
        assertThat(store.contains("mail", UUID.randomUUID())).isFalse();
    }

    @Test
    void anotherSubscriptionsRecordDoesNotCount() {
        ProcessedEventStore store = newStore();

        store.add("mail", id);

        assertThat(List.of("audit", "MAIL", "mail ", "m%", "' OR ''='")).noneMatch(name -> store.contains(name, id));
    }

    @Test
    void recordingTwiceIsNoError() {
        ProcessedEventStore store = newStore();

        store.add("mail", id);
        store.add("mail", id);

        assertThat(store.contains("mail", id)).isTrue();
    }

    @Test
    void severalThreadsMayRecordTheSameEvents() {
        ProcessedEventStore store = newStore();
        List<UUID> ids = Stream.generate(UUID::randomUUID).limit(50).toList();

        Stream.of("mail", "mail", "audit", "audit")
                .map(name -> CompletableFuture.runAsync(
                        () -> ids.forEach(each -> store.add(name, each)), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(ids).allMatch(each -> store.contains("mail", each) && store.contains("audit", each));
    }
}
