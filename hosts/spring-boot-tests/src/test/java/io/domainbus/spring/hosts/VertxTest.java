package io.domainbus.spring.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.core.JdkEventBus;
import io.domainbus.spring.autoconfigure.DomainbusAutoConfiguration;
import io.domainbus.spring.shop.OrderPlaced;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

@DisabledIfSystemProperty(named = "host.vertx", matches = "none")
class VertxTest {
    private final ApplicationContextRunner runner =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(DomainbusAutoConfiguration.class));

    @Test
    void theBusRunsOnTheApplicationsVertx() {
        runner.withBean(Vertx.class, Vertx::vertx, bean -> bean.setDestroyMethodName("close"))
                .run(context -> {
                    CompletableFuture<Vertx> owner = new CompletableFuture<>();
                    context.getBean(EventBus.class)
                            .subscribeAsync(
                                    OrderPlaced.class,
                                    event -> CompletableFuture.completedStage(owner.complete(
                                            Vertx.currentContext().owner())));

                    context.publishEvent(new OrderPlaced(EventMetadata.of("order-1", 1), "milk"));

                    assertThat(owner.get()).isSameAs(context.getBean(Vertx.class));
                });
    }

    @Test
    void theAdapterAloneIsNotEnough() {
        runner.run(context -> assertThat(context.getBean(EventBus.class)).isInstanceOf(JdkEventBus.class));
    }
}
