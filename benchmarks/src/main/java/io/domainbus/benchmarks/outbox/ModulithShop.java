package io.domainbus.benchmarks.outbox;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.jackson.StoredJson;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import javax.sql.DataSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.modulith.events.core.EventSerializer;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

/**
 * Spring Modulith's event publication registry on JDBC. Completed publications are deleted, and a listener opens no
 * transaction of its own, which makes it lighter than an {@code @ApplicationModuleListener}.
 */
public final class ModulithShop implements Shop {
    private static final List<String> MODULITH = List.of(
            "org.springframework.modulith.events.config.EventPublicationConfiguration",
            "org.springframework.modulith.events.jdbc.JdbcEventPublicationAutoConfiguration");

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final DataSource pool;
    private final TransactionTemplate transactions;

    ModulithShop(Scratch database, List<Receipts> listeners, Executor executor) {
        pool = database.pool;
        DataSourceTransactionManager manager = new DataSourceTransactionManager(pool);
        transactions = new TransactionTemplate(manager);
        context.getEnvironment()
                .getPropertySources()
                .addFirst(
                        new MapPropertySource("benchmark", Map.of("spring.modulith.events.completion-mode", "DELETE")));
        Map.of(
                        "dataSource",
                        pool,
                        "transactionManager",
                        manager,
                        "jdbcTemplate",
                        new JdbcTemplate(pool),
                        "taskExecutor",
                        executor,
                        "serializer",
                        new Json())
                .forEach(context.getBeanFactory()::registerSingleton);
        context.register(Features.class);
        MODULITH.forEach(name -> context.register(ClassUtils.resolveClassName(name, null)));
        // A publication is stored under its listener's class and method, so each listener needs a class.
        context.registerBean(First.class, () -> new First(listeners.get(0)));
        if (listeners.size() == 3) {
            context.registerBean(Second.class, () -> new Second(listeners.get(1)));
            context.registerBean(Third.class, () -> new Third(listeners.get(2)));
        }
        context.refresh();
    }

    @Override
    public void place(int order, List<LineAdded> events) {
        transactions.executeWithoutResult(status -> {
            try {
                Shop.saveOrder(DataSourceUtils.getConnection(pool), order);
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
            events.forEach(context::publishEvent);
        });
    }

    @Override
    public String outboxTable() {
        return "event_publication";
    }

    @Override
    public void close() {
        context.close();
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    @EnableTransactionManagement
    static class Features {}

    static class First {
        final Receipts receipts;

        First(Receipts receipts) {
            this.receipts = receipts;
        }

        @Async
        @TransactionalEventListener
        public void on(LineAdded event) {
            receipts.accept(event);
        }
    }

    static class Second extends First {
        Second(Receipts receipts) {
            super(receipts);
        }

        @Override
        public void on(LineAdded event) {
            receipts.accept(event);
        }
    }

    static class Third extends First {
        Third(Receipts receipts) {
            super(receipts);
        }

        @Override
        public void on(LineAdded event) {
            receipts.accept(event);
        }
    }

    private static final class Json implements EventSerializer {
        private final ObjectMapper mapper = StoredJson.builder().build();

        @Override
        public Object serialize(Object event) {
            try {
                return mapper.writeValueAsString(event);
            } catch (JsonProcessingException failure) {
                throw new UncheckedIOException(failure);
            }
        }

        @Override
        public <T> T deserialize(Object serialized, Class<T> type) {
            try {
                return mapper.readValue(serialized.toString(), type);
            } catch (JsonProcessingException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
