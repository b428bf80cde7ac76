package io.domainbus.spring;

import static io.domainbus.spring.Contexts.heardIn;
import static io.domainbus.spring.Contexts.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.EventBus;
import io.domainbus.EventPublisher;
import io.domainbus.EventSubscriber;
import io.domainbus.InlineHandlerException;
import io.domainbus.Subscribe;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.spring.Contexts.Mail;
import io.domainbus.spring.shop.OrderPlaced;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.ApplicationEventMulticaster;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class PublishingTest {
    @EventSubscriber(name = "totals", inline = true)
    static class Totals {
        final List<String> heard = new CopyOnWriteArrayList<>();

        @Autowired
        EventPublisher events;

        @Subscribe
        void on(OrderPlaced event) {
            if (event.sku().equals("cause")) {
                events.publish(placed("effect"));
            } else if (event.sku().equals("bad")) {
                throw new IllegalStateException("Not that one");
            }
            heard.add(event.sku());
        }
    }

    private static ApplicationContextRunner context(boolean durable) {
        return Contexts.onH2()
                .withPropertyValues("domainbus.durable=" + durable)
                .withBean(Mail.class)
                .withBean(Totals.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inlineHandlersRunAtTheCallAndQueuedOnesAfterTheCommit(boolean durable) {
        context(durable).run(context -> {
            context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                context.getBean(EventPublisher.class).publish(placed("cause"));

                assertThat(context.getBean(Totals.class).heard).containsExactly("cause", "effect");
                assertThat(context.getBean(EventBus.class)
                                .subscription("mail")
                                .orElseThrow()
                                .stats()
                                .accepted())
                        .isZero();
            });

            assertThat(heardIn(context)).containsExactly("cause", "effect");
            assertThat(context.getBean(Totals.class).heard).containsExactly("cause", "effect");
            assertThat(context.getBeansOfType(JdbcStores.class)).hasSize(durable ? 1 : 0);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatIsRolledBackNeverArrives(boolean durable) {
        context(durable).run(context -> {
            EventPublisher events = context.getBean(EventPublisher.class);
            TransactionTemplate transactions = context.getBean(TransactionTemplate.class);

            assertThatThrownBy(() -> transactions.executeWithoutResult(status -> events.publish(placed("bad"))))
                    .isInstanceOf(InlineHandlerException.class);
            transactions.executeWithoutResult(status -> {
                events.publish(placed("before"));
                Object savepoint = status.createSavepoint();
                events.publish(placed("undone"));
                status.createSavepoint();
                status.rollbackToSavepoint(savepoint);
                events.publish(placed("after"));
            });

            assertThat(heardIn(context)).containsExactly("before", "after");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatACallbackPublishesComesAfterTheTransactionsOwnEvents(boolean durable) {
        context(durable).run(context -> {
            EventPublisher events = context.getBean(EventPublisher.class);

            context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                        events.publish(placed("second"));
                    }

                    @Override
                    public void afterCompletion(int outcome) {
                        events.publish(placed("third"));
                    }
                });
                events.publish(placed("first"));
            });

            assertThat(heardIn(context)).containsExactly("first", "second", "third");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatIsPublishedWhileTheBeansAreMadeWaitsForTheSubscribers(boolean durable) {
        context(durable).withBean(Seeder.class).run(context -> {
            assertThat(heardIn(context)).containsExactly("early");
            assertThat(context.getBean(Totals.class).heard).containsExactly("early");
        });
    }

    static class Seeder {
        Seeder(EventPublisher events) {
            events.publish(placed("early"));
        }
    }

    @Test
    void withoutADatabaseEventsGoToTheBusAtOnce() {
        Contexts.bare().withBean(Mail.class).run(context -> {
            context.publishEvent(placed("milk"));
            context.publishEvent("not a domain event");

            assertThat(heardIn(context)).containsExactly("milk");
        });
    }

    @Test
    void springsEventsStayInTheTransactionUnderAnAsynchronousMulticaster() {
        SimpleApplicationEventMulticaster multicaster = new SimpleApplicationEventMulticaster();
        multicaster.setTaskExecutor(unused -> {});

        context(true)
                .withBean("applicationEventMulticaster", ApplicationEventMulticaster.class, () -> multicaster)
                .run(context -> {
                    context.publishEvent(placed("milk"));

                    assertThat(heardIn(context)).containsExactly("milk");
                });
    }

    @Test
    void anEventOfAChildContextIsPublishedOnce() {
        context(true)
                .run(parent -> Contexts.bare().withParent(parent).run(child -> {
                    child.publishEvent(placed("milk"));

                    assertThat(heardIn(parent)).containsExactly("milk");
                }));
    }

    @Test
    void aTransactionOnAnotherDataSourceIsRefused() {
        context(true).run(context -> {
            try (HikariDataSource other = Contexts.pool(Contexts.newUrl())) {
                assertThatIllegalStateException()
                        .isThrownBy(() -> new TransactionTemplate(new JdbcTransactionManager(other))
                                .executeWithoutResult(status -> context.publishEvent(placed("milk"))))
                        .withMessageContaining("another data source");
            }
        });
    }

    @EventSubscriber(name = "strict", once = true)
    static class Strict {
        @Autowired
        DataSource dataSource;

        @Subscribe
        @Transactional(isolation = Isolation.SERIALIZABLE)
        void on(OrderPlaced unused) throws SQLException {
            assertThat(DataSourceUtils.getConnection(dataSource).getTransactionIsolation())
                    .isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
        }
    }

    @Test
    void theTransactionThatHoldsTheMarkHasTheSubscribersIsolation() {
        Contexts.onH2().withBean(Strict.class).run(context -> {
            context.publishEvent(placed("milk"));
            context.getBean(PendingEvents.class).await();

            assertThat(context.getBean(EventBus.class)
                            .subscription("strict")
                            .orElseThrow()
                            .stats()
                            .handled())
                    .isOne();
        });
    }

    @EventSubscriber(name = "slow", timeout = "PT0.5S", retries = 0)
    static class Slow {
        @Autowired
        DataSource dataSource;

        @Subscribe
        @Transactional
        void on(OrderPlaced event) {
            new JdbcTemplate(dataSource).update("INSERT INTO notes VALUES (?)", event.sku());
            assertThatThrownBy(new CountDownLatch(1)::await).isInstanceOf(InterruptedException.class);
        }
    }

    @Test
    void anAttemptThatIgnoresItsTimeoutCommitsNothing() {
        Contexts.onH2().withBean(Slow.class).run(context -> {
            JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
            jdbc.execute("CREATE TABLE notes (sku VARCHAR)");

            context.publishEvent(placed("milk"));
            context.getBean(PendingEvents.class).await();

            assertThat(context.getBean(EventBus.class).deadLetters().countsBySubscription())
                    .containsOnlyKeys("slow");
            assertThat(jdbc.queryForList("SELECT * FROM notes")).isEmpty();
        });
    }
}
