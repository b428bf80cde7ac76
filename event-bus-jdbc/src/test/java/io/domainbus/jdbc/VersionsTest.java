package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static io.domainbus.jdbc.DurableSubscriptionContract.assertInOrder;
import static io.domainbus.jdbc.DurableSubscriptionContract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.RetryPolicy;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.jackson.JacksonEventCodec;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two releases of a service run side by side. */
class VersionsTest extends InstancesTest {
    private static final EventCodec OLD_CODEC = JacksonEventCodec.of(Placed.class);

    private final Recorder old = new Recorder();
    private final Recorder both = new Recorder();

    @Test
    void aTypeThatOnlyTheNewVersionTakesGoesThereInItsTurn() {
        new Instance(stores -> stores.codec(OLD_CODEC))
                .with(Placed.class, named("mail"), both)
                .start();
        Instance next = new Instance().with("mail", both).start();
        List<DomainEvent> events = List.of(placed("a", 1), paid("a", 2), placed("a", 3), placed("b", 1));

        commit(events);

        assertInOrder(both, events);
        next.drain();
        assertThat(stores().deadLetters().size()).isZero();
    }

    @Test
    void versionsThatEachTakeATypeOfTheirOwnTakeTurns() {
        Instance first = new Instance().with(Placed.class, named("mail"), both).start();
        new Instance().with(Paid.class, named("mail"), both).start();
        List<DomainEvent> events = List.of(paid("a", 1), placed("a", 2), paid("a", 3), placed("a", 4));

        commit(events);
        commit(shipped("a", 5));
        first.drain();

        assertThat(both.events()).isEqualTo(events);
    }

    @Test
    void aNewTypeThatNeitherVersionTakesIsNoLetterOfTheOld() {
        Instance first = new Instance(stores -> stores.codec(OLD_CODEC))
                .with(Placed.class, named("mail"), old)
                .start();
        new Instance().with(Placed.class, named("mail"), mail).start();
        DomainEvent behind = placed("a", 2);

        commit(paid("a", 1), behind);
        first.drain();

        assertThat(old.events()).containsExactly(behind);
        assertThat(stores().deadLetters().size()).isZero();
    }

    @Test
    void aLetterOfATypeThatItTurnsOutNotToTakeIsRemovedWithALogLine() {
        LogLines log = closeLater(new LogLines());
        Instance first = new Instance(stores -> stores.codec(OLD_CODEC))
                .with(Placed.class, named("mail"), mail)
                .start();
        DomainEvent unknown = paid("a", 1);
        DomainEvent behind = placed("a", 2);
        commit(unknown, behind);
        first.drain().stop();
        assertThat(stores().deadLetters().size()).isEqualTo(2);

        new Instance().with(Placed.class, named("mail"), mail).start();

        assertThat(mail.await(1)).containsExactly(behind);
        Await.until(
                "it has said so",
                () -> log.has("does not take", unknown.eventId().toString()));
    }

    @Test
    void aLetterThatIsLeftToAnotherVersionStaysDueUntilThatLooks() {
        FaultyDataSource source = new FaultyDataSource(database.pool);
        Node next = closeLater(Node.of(JdbcStores.builder(source).codec(TestDatabase.CODEC)));
        closeLater(source);
        next.bus().subscribeAll(named("mail").retry(RetryPolicy.none()), event -> {
            throw new IOException("down");
        });
        commit(paid("a", 1));
        Await.done(next.relay().whenDrained());
        source.cut();
        Instance first = new Instance().with(Placed.class, named("mail"), old);

        assertThatThrownBy(() ->
                        Await.done(first.bus.subscription("mail").orElseThrow().redriveAll()))
                .hasMessageContaining("another version");

        assertThat(database.count("domainbus_dead_letters WHERE due_at <= " + (System.currentTimeMillis() + 500)))
                .isOne();
    }

    @Test
    void theOldVersionLeavesToTheNewALetterThatOnlyThatTakes() {
        AtomicBoolean broken = new AtomicBoolean(true);
        Instance next = new Instance()
                .with(DomainEvent.class, named("mail").retry(RetryPolicy.none()), event -> {
                    if (broken.getAndSet(false)) {
                        throw new IOException("down");
                    }
                    mail.handle(event);
                })
                .start();
        DomainEvent event = paid("a", 1);
        commit(event);
        next.drain();
        Instance first = new Instance().with(Placed.class, named("mail"), old).start();

        assertThatThrownBy(() ->
                        Await.done(first.bus.subscription("mail").orElseThrow().redriveAll()))
                .hasMessageContaining("another version");

        assertThat(mail.await(1)).containsExactly(event);
    }

    @Test
    void aRenameInARollingDeployAndItsRollbackRepeatAndLoseNothing() {
        List<DomainEvent> events = events(90, 3);
        Instance first = new Instance().with("mailer", both).start();
        commit(events.subList(0, 30));
        Instance next = new Instance()
                .with(DomainEvent.class, named("mail").formerly("mailer"), both)
                .start();
        Await.until("the new name runs", () -> next.relay.stats().active());
        commit(events.subList(30, 60));
        next.drain();
        assertThat(first.relay.stats().active()).isFalse();
        assertThat(stores().subscriptions().list())
                .map(StoredSubscription::name)
                .containsExactly("mail");

        next.stop();
        commit(events.subList(60, 90));

        assertInOrder(both, events);
        assertThat(stores().subscriptions().list())
                .map(StoredSubscription::name)
                .containsExactly("mailer");
    }

    @Test
    void aRenameDoesNotWaitForAnOldInstanceThatTheSubscriptionWasLeftTo() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        Instance first = new Instance();
        first.bus.subscribeAsync(
                Placed.class,
                named("mailer"),
                event -> old.publishAndSettle(List.of(event)).thenCompose(recorded -> gate));
        Instance second = new Instance().with(Placed.class, named("mailer"), old);
        for (String name : List.of("search", "audit", "billing")) {
            first.with(name, search);
            second.with(name, search);
        }
        first.start();
        commit(placed("a", 1));
        old.await(1);
        second.start();
        Await.until("the load is being evened out", () -> second.relay.stats().active());
        Instance next = new Instance()
                .with(Placed.class, named("mail").formerly("mailer"), mail)
                .start();
        commit(paid("a", 2));
        search.await(6); // so both have heard of the new name

        gate.complete(null);

        Await.until("the new name runs", () -> next.relay.stats().active());
        DomainEvent later = placed("a", 3);
        commit(later);
        assertThat(mail.await(1)).containsExactly(later);
    }

    @Test
    void aRenameGoesOnIfTheDatabaseRestartsWhileTheOldNameIsStillHeld() {
        Instance first = new Instance().with("search", search);
        first.bus.subscribeAsync(
                Placed.class,
                named("mailer"),
                event -> old.publishAndSettle(List.of(event)).thenCompose(recorded -> new CompletableFuture<>()));
        first.start();
        List<DomainEvent> events = List.of(placed("a", 1), placed("a", 2));
        commit(events.get(0));
        old.await(1);
        new Instance()
                .with(Placed.class, named("mail").formerly("mailer"), mail)
                .start();
        commit(events.get(1));
        search.await(2); // so it has heard of the new name

        database.execute("UPDATE domainbus_log SET stamp = 0"); // a relay takes that for a restart

        assertThat(mail.await(2)).isEqualTo(events);
    }

    @Test
    void whatTookEffectUnderANewNameDoesNotAgainAfterACrashAndARollback() {
        new Instance().with("mailer", old).start().stop();
        List<DomainEvent> events = List.of(placed("a", 1), placed("b", 1), placed("a", 2));
        Instance next = new Instance();
        next.stores.subscribe(
                next.bus, Placed.class, named("mail").formerly("mailer"), (each, tx) -> both.handle(each));
        commit(events.subList(0, 2));
        next.start().drain().stop();
        // The crash has cut off the last save, and the removal of a letter that was redriven.
        database.execute("UPDATE domainbus_subscriptions SET position = 1");
        stores().deadLetters()
                .add(new DeadLetter("mail", events.get(0), Optional.empty(), Instant.now(), 0, 0, true, Map.of()));

        Instance back = new Instance();
        back.stores.subscribe(back.bus, Placed.class, named("mailer"), (each, tx) -> both.handle(each));
        commit(events.get(2));
        back.start().drain();
        Await.done(back.bus.subscription("mailer").orElseThrow().redriveAll());

        assertThat(both.events()).containsExactlyInAnyOrderElementsOf(events);
    }

    @Test
    void aRenamedSubscriptionHonoursTheMarksOfItsFormerName() {
        DomainEvent event = placed("a", 1);
        stores().processedEvents().add("mailer", event.eventId());
        Instance instance = new Instance();
        instance.stores.subscribe(
                instance.bus, Placed.class, named("mail").formerly("mailer"), (each, tx) -> mail.handle(each));
        instance.with(Placed.class, named("other").formerly("mailer").deduplicate(stores().processedEvents()), mail);
        DomainEvent fresh = placed("a", 2);

        commit(event, fresh);
        instance.start().drain();

        assertThat(mail.events()).containsExactly(fresh, fresh);
    }

    @Test
    void subscriptionsSpreadOverTheInstancesUnderLoadAndComeBackWhenOneStops() {
        List<Recorder> handlers = Stream.generate(Recorder::new).limit(6).toList();
        List<Instance> instances = Stream.generate(Instance::new).limit(3).toList();
        List<DomainEvent> committed = new ArrayList<>();
        for (Instance instance : instances) {
            IntStream.range(0, 6).forEach(i -> instance.with("handler-" + i, handlers.get(i)));
            instance.start();
        }

        Await.until("each holds two", () -> {
            committed.add(placed("a", committed.size()));
            commit(committed.get(committed.size() - 1));
            return loads().equals(List.of(2L, 2L, 2L));
        });
        instances.get(0).stop();
        Await.until("each holds three", () -> loads().equals(List.of(3L, 3L)));

        instances.get(1).drain();
        handlers.forEach(handler -> assertThat(handler.events()).isEqualTo(committed));
    }

    private List<Long> loads() {
        return List.copyOf(stores().subscriptions().list().stream()
                .collect(Collectors.groupingBy(StoredSubscription::holder, Collectors.counting()))
                .values());
    }
}
