package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.sync.SourceStatus.State;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SingleItemTest extends OnVirtualTime {
    private final AtomicInteger fetches = new AtomicInteger();
    private String theme = "dark";

    @Test
    void onceFetchesOneValueAndCompletes() {
        SyncedItem<String> item = start(source -> source.once(this::fetch));
        bus.advance(MINUTE);

        assertThat(item.get()).contains("dark");
        assertThat(fetches).hasValue(1);
        assertThat(item.caughtUp()).isCompleted();
        assertThat(source(item, "source").state()).isEqualTo(State.COMPLETED);
        assertThat(changes()).containsExactly("+theme");
    }

    @Test
    void aNullValueIsAFailureAndOnceIsTriedAgain() {
        theme = null;
        SyncedItem<String> item = start(source -> source.once(this::fetch));
        assertThat(item.get()).isEmpty();
        assertFailedWith("'theme' has no value");

        theme = "dark";
        bus.advance(FIRST_RETRY);

        assertThat(item.get()).contains("dark");
    }

    @Test
    void pollPublishesOnlyAValueThatDiffers() {
        SyncedItem<String> item = start(source -> source.poll(this::fetch, Schedule.whenIdle(MINUTE)));
        bus.advance(MINUTE);
        theme = "light";
        bus.advance(MINUTE);
        theme = "dark";
        item.pollNow();

        assertThat(changes()).hasSize(3);
        assertThat(fetches).hasValue(4);
    }

    @Test
    void aSubscriptionIsCaughtUpWithItsFirstValue() {
        FakeStream<String> stream = new FakeStream<>();
        SyncedItem<String> item = start(source -> source.subscribe(() -> stream));
        assertThat(item.caughtUp()).isNotDone();

        Stream.of("dark", "dark", "light").forEach(stream::emit);

        assertThat(changes()).hasSize(2);
        assertThat(item.get()).contains("light");
        assertThat(item.caughtUp()).isCompleted();
    }

    @Test
    void aSilentSubscriptionCanBeGivenAnIdleLimit() {
        start(source -> source.subscribe(FakeStream<String>::new, MINUTE));

        bus.advance(MINUTE);

        assertThat(failures()).hasSize(1);
    }

    @Test
    void theValueOutlivesARestartAndAResyncWithoutAnotherEvent() {
        start(source -> source.once(this::fetch));
        newEngine();

        SyncedItem<String> item = start(source -> source.once(this::fetch));
        item.resync();

        assertThat(changes()).hasSize(1);
        assertThat(fetches).hasValue(3);
        assertThat(item.get()).contains("dark");
    }

    @Test
    void aCustomStrategyKeepsItsStateAcrossARestart() {
        List<String> etags = new ArrayList<>();
        SingleItemStrategy<String> conditional = SingleItemStrategy.custom("etag", etag -> {
            etags.add(etag);
            SyncStep<String> step = "v1".equals(etag) ? SyncStep.skip(etag) : SyncStep.apply(theme, "v1");
            return step.caughtUp().thenWait(MINUTE);
        });
        engine.singleItem("theme", String.class).strategy(conditional).start();
        run();
        newEngine();

        SyncedItem<String> item =
                engine.singleItem("theme", String.class).strategy(conditional).start();
        bus.advance(MINUTE);

        assertThat(etags).containsExactly(null, "v1", "v1");
        assertThat(item.get()).contains("dark");
    }

    @Test
    void aCustomStreamResumesFromItsToken() {
        List<String> tokens = new ArrayList<>();
        FakeStream<SyncStep<String>> stream = new FakeStream<>();
        SyncedItem<String> item = engine.singleItem("theme", String.class)
                .strategy(SingleItemStrategy.customStream("watch", token -> {
                    tokens.add(token);
                    return stream;
                }))
                .start();
        run();

        stream.emit(SyncStep.apply("dark", "t1"));
        stream.fail(new IllegalStateException("reset"));
        bus.advance(FIRST_RETRY);

        assertThat(tokens).containsExactly(null, "t1");
        assertThat(item.get()).contains("dark");
    }

    @Test
    void aNewValueResetsTheWaitAfterAFailure() {
        FakeStream<String> stream = new FakeStream<>();
        engine.singleItem("motd", String.class)
                .source(source -> source.subscribe(() -> stream))
                .start();

        for (String value : List.of("a", "b", "c")) {
            bus.advance(FIRST_RETRY);
            stream.emit(value);
            stream.fail(new IllegalStateException("reset"));
        }

        assertThat(failures()).extracting(SyncFailed::attempt).containsExactly(1, 1, 1);
    }

    private String fetch() {
        fetches.incrementAndGet();
        return theme;
    }

    private SyncedItem<String> start(Function<Slots.Item, ItemSource<String>> source) {
        SyncedItem<String> item =
                engine.singleItem("theme", String.class).source(source).start();
        run();
        return item;
    }
}
