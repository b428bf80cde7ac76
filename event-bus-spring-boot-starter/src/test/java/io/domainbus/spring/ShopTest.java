package io.domainbus.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventPublisher;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jackson3.Jackson3EventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.spring.shop.Charges;
import io.domainbus.spring.shop.Mishaps;
import io.domainbus.spring.shop.OrderPlaced;
import io.domainbus.spring.shop.Orders;
import io.domainbus.spring.shop.Purchase;
import io.domainbus.spring.shop.Purchases;
import io.domainbus.spring.shop.ShopApplication;
import io.domainbus.spring.shop.StockReserved;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ReflectionUtils;

/** The shop on JPA and Boot's embedded H2. Its pool has auto-commit off, which hides that no transaction is open. */
@SpringBootTest(
        classes = ShopApplication.class,
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {
            "spring.datasource.hikari.auto-commit=false",
            "domainbus.defaults.retry-delay=1ms",
            "spring.flyway.enabled=false"
        })
@DirtiesContext
public class ShopTest {
    private static final Executable CHECKED = () -> {
        throw new IOException("The printer is on fire");
    };
    private static final Executable ERROR = () -> {
        throw new AssertionError("So is the desk");
    };

    private final String sku = UUID.randomUUID().toString();
    private final OrderPlaced placed = new OrderPlaced(EventMetadata.of(sku, 1), sku);

    @Autowired
    Orders orders;

    @Autowired
    Purchases purchases;

    @Autowired
    Charges charges;

    @Autowired
    Mishaps mishaps;

    @Autowired
    EventPublisher events;

    @Autowired
    EventBus bus;

    @Autowired
    PendingEvents pending;

    @Autowired
    PlatformTransactionManager manager;

    @Autowired
    JdbcTemplate jdbc;

    @Autowired
    ConfigurableApplicationContext context;

    @AfterEach
    void nothingIsLeft() {
        assertThat(mishaps.haveAllHappened()).isTrue();
        assertThat(bus.deadLetters().countsBySubscription()).isEmpty();
    }

    @RepeatedTest(20)
    void placingAnOrderReservesItsStock() {
        orders.place(new Purchase(sku));

        pending.await();

        assertThat(charges.countByReason("inventory " + sku)).isOne();
        assertThat(charges.countByReason("shipping " + sku)).isOne();
    }

    @Test
    void anEventIsRolledBackWithItsTransaction() {
        in(Propagation.REQUIRED, status -> {
            orders.place(new Purchase(sku));
            context.publishEvent(placed);
            status.setRollbackOnly();
        });

        assertEachHasCharged(0);
    }

    @Test
    void anEventOutsideAnyTransactionGetsItsOwn() {
        events.publish(placed);

        assertEachHasCharged(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"SUPPORTS", "NOT_SUPPORTED", "NEVER"})
    void soDoesOneInAScopeWithoutATransaction(Propagation propagation) {
        in(propagation, status -> {
            purchases.count();
            events.publish(placed);
        });

        assertEachHasCharged(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"NOT_SUPPORTED", "REQUIRES_NEW"})
    void anEventOutlivesTheTransactionThatWasSuspendedForIt(Propagation propagation) {
        in(Propagation.REQUIRED, outer -> {
            in(propagation, inner -> events.publish(placed));
            outer.setRollbackOnly();
        });

        assertEachHasCharged(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"beforeCommit", "afterCommit", "afterCompletion"})
    void anEventFromATransactionsCallbackIsStored(String callback) {
        Consumer<String> publishIn = now -> events.publishAll(now.equals(callback) ? List.of(placed) : List.of());
        in(
                Propagation.REQUIRED,
                status -> TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void beforeCommit(boolean readOnly) {
                        publishIn.accept("beforeCommit");
                    }

                    @Override
                    public void afterCommit() {
                        publishIn.accept("afterCommit");
                    }

                    @Override
                    public void afterCompletion(int outcome) {
                        publishIn.accept("afterCompletion");
                    }
                }));

        assertEachHasCharged(1);
    }

    @Test
    void anEventFromAReadOnlyTransactionIsStoredAfterIt() {
        TransactionTemplate readOnly = new TransactionTemplate(manager);
        readOnly.setReadOnly(true);

        readOnly.executeWithoutResult(status -> events.publish(placed));

        assertEachHasCharged(1);
    }

    @Test
    void anEventGivenToSpringGoesTheSameWayOnce() {
        in(Propagation.REQUIRED, status -> context.publishEvent(placed));

        assertEachHasCharged(1);
    }

    @Test
    void soDoesOneThatIsRegisteredOnAnAggregate() {
        Purchase purchase = new Purchase(sku).announced();

        purchases.save(purchase);
        purchases.save(purchase);

        assertEachHasCharged(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"inventory", "shipping", "ledger"})
    void aFailedAttemptCommitsNeitherItsWritesNorItsFollowUps(String subscriber) {
        mishaps.plan(subscriber + " " + sku, CHECKED, ERROR, CHECKED);

        events.publish(placed);

        assertEachHasCharged(1);
    }

    @Test
    void aRepeatedEventTakesEffectOnce() {
        StockReserved reserved = new StockReserved(EventMetadata.of(sku, 2), sku);

        events.publishAll(List.of(placed, placed, reserved, reserved));
        pending.await();
        events.publishAll(List.of(placed, reserved));
        pending.await();

        assertThat(charges.countByReason("ledger " + sku)).isEqualTo(3);
        assertThat(charges.countByReason("inventory " + sku)).isOne();
        assertThat(charges.countByReason("shipping " + sku)).isEqualTo(2);
    }

    @Test
    void aTransactionThatTheDatabaseHasEndedUnnoticedIsNoSuccess() {
        mishaps.plan("inventory " + sku, () -> jdbc.execute("ROLLBACK"));

        events.publish(placed);

        assertEachHasCharged(1);
    }

    @Test
    void eventsWaitWhileTheContextIsPausedAndGoOnAfterwards() {
        for (int pauses = 1; pauses <= 2; pauses++) {
            call("pause", context::stop);
            orders.place(new Purchase(sku));
            assertThat(context.getBean(JdbcStores.class).outbox().size()).isOne();

            call("restart", context::start);

            assertEachHasCharged(pauses);
        }
    }

    @Test
    void waitingInsideATransactionIsRefused() {
        assertThatIllegalStateException()
                .isThrownBy(() -> in(Propagation.REQUIRED, status -> pending.await()))
                .withMessageContaining("still open");
    }

    @Test
    void theCodecIsOnBootsJackson() {
        assertThat(context.getBean(EventCodec.class))
                .isInstanceOf(
                        SpringBootVersion.getVersion().startsWith("3.")
                                ? JacksonEventCodec.class
                                : Jackson3EventCodec.class);
    }

    /** Spring 7's test cache has methods of its own for this. */
    private void call(String inSpring7, Runnable inSpring6) {
        Optional.ofNullable(ReflectionUtils.findMethod(ConfigurableApplicationContext.class, inSpring7))
                .ifPresentOrElse(method -> ReflectionUtils.invokeMethod(method, context), inSpring6);
    }

    private void in(Propagation propagation, Consumer<TransactionStatus> work) {
        new TransactionTemplate(manager, new DefaultTransactionDefinition(propagation.value()))
                .executeWithoutResult(work);
    }

    private void assertEachHasCharged(long times) {
        pending.await();
        assertThat(Stream.of("inventory", "shipping", "ledger").map(each -> charges.countByReason(each + " " + sku)))
                .containsExactly(times, times, times);
    }
}
