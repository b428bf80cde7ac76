package io.domainbus.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.spring.Contexts.Mail;
import io.domainbus.spring.shop.OrderPlaced;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.support.SpringFactoriesLoader;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

class MistakesTest {
    record Unnamed(EventMetadata metadata) implements DomainEvent {}

    static class Nameless {
        @Subscribe
        void on(OrderPlaced unused) {}
    }

    @EventSubscriber(name = "a")
    static class TakesUnnamed {
        @Subscribe
        void on(List<Unnamed> unused) {}
    }

    @EventSubscriber(name = "a")
    static class Empty {}

    @EventSubscriber(name = "a")
    static class Asynchronous {
        @Async
        @Subscribe
        void on(OrderPlaced unused) {}
    }

    @EventSubscriber(name = "a")
    static class Staged {
        @Subscribe
        @Transactional
        CompletionStage<Void> on(OrderPlaced unused) {
            return CompletableFuture.completedStage(null);
        }
    }

    @EventSubscriber(name = "a", once = true)
    static class Once extends Mail {}

    @EventSubscriber(name = "a", once = true)
    static class Leaving {
        @Subscribe
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void on(OrderPlaced unused) {}
    }

    @EventSubscriber(name = "a", once = true)
    static class Elsewhere {
        @Subscribe
        @Transactional("other")
        void on(OrderPlaced unused) {}
    }

    @Test
    void aSubscriberThatCannotWork() {
        assertAnalysis(Contexts.onH2().withBean(Nameless.class), "has no name", "@EventSubscriber(name =");
        assertAnalysis(Contexts.onH2().withBean(TakesUnnamed.class), "Unnamed, which cannot be stored", "@EventName");
        assertAnalysis(Contexts.bare().withBean(Empty.class), "no @Subscribe method", "Empty");
        assertAnalysis(Contexts.bare().withBean(Asynchronous.class), "has @Async", "Remove @Async");
        assertAnalysis(Contexts.onH2().withBean(Staged.class), "commit before its stage", "void");
    }

    @Test
    void onceThatCannotBeServed() {
        assertAnalysis(Contexts.bare().withBean(Once.class), "not durable", "DataSource");
        assertAnalysis(Contexts.onH2().withBean(Leaving.class), "leaves the transaction", "propagation");
        assertAnalysis(
                Contexts.onH2()
                        .withBean(Elsewhere.class)
                        .withBean(
                                "other",
                                JdbcTransactionManager.class,
                                () -> new JdbcTransactionManager(new DriverManagerDataSource(Contexts.newUrl())),
                                bean -> bean.setFallback(true)),
                "does not manage the data source",
                "@Transactional(");
    }

    @Test
    void aPropertyThatWouldBeIgnoredOrIsOutOfRange() {
        ApplicationContextRunner mail = Contexts.bare().withBean(Mail.class);

        assertAnalysis(
                mail.withPropertyValues("domainbus.subscriptions.mial.concurrency=8"), "subscriptions.mial", "[mail]");
        assertAnalysis(mail.withPropertyValues("domainbus.subscriptions.mail.concurrency=0"), "concurrency", "Correct");
        assertAnalysis(mail.withPropertyValues("domainbus.defaults.jitter=2"), "domainbus.defaults", "Correct");
        for (String misspelt : List.of("domainbus.subscriptions.mail.concurency", "domainbus.durible")) {
            mail.withPropertyValues(misspelt + "=8")
                    .run(context -> assertThat(context)
                            .getFailure()
                            .hasStackTraceContaining("[" + misspelt + "] were left unbound"));
        }
    }

    @Test
    void aDatabaseThatWillNotDo() {
        Supplier<DataSource> plain = () -> new DriverManagerDataSource(Contexts.newUrl());
        ApplicationContextRunner two =
                Contexts.bare().withBean("one", DataSource.class, plain).withBean("two", DataSource.class, plain);

        assertAnalysis(
                Contexts.bare().withPropertyValues("domainbus.durable=true"), "no DataSource", "spring.datasource.url");
        assertAnalysis(Contexts.on("jdbc:h2:mem:brief"), "DB_CLOSE_DELAY", "domainbus.durable=false");
        assertAnalysis(
                Contexts.onH2().withPropertyValues("domainbus.jdbc.migrate=false"), "version 0", "JdbcStores.schema");
        assertAnalysis(
                Contexts.onH2().withBean(EventBus.class, JdkEventBus::create), "in memory", "stores.deadLetters()");
        assertAnalysis(two, "[one, two]", "domainbus.jdbc.data-source");
        two.withPropertyValues("domainbus.jdbc.data-source=two")
                .run(context -> assertThat(context.getBean(JdbcStores.class).dataSource())
                        .isSameAs(context.getBean("two")));
    }

    private static void assertAnalysis(ApplicationContextRunner runner, String description, String action) {
        runner.run(context -> {
            assertThat(context).hasFailed();
            FailureAnalyzer first = SpringFactoriesLoader.forDefaultResourceLocation()
                    .load(
                            FailureAnalyzer.class,
                            SpringFactoriesLoader.FailureHandler.handleMessage((unused, alsoUnused) -> {}))
                    .get(0);
            FailureAnalysis analysis = first.analyze(context.getStartupFailure());

            assertThat(analysis).as("%s", context.getStartupFailure()).isNotNull();
            assertThat(analysis.getDescription()).contains(description);
            assertThat(analysis.getAction()).contains(action);
        });
    }
}
