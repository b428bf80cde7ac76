package io.domainbus.spring;

import static io.domainbus.spring.Contexts.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.Health.Problem;
import io.domainbus.spring.Contexts.Mail;
import io.domainbus.spring.autoconfigure.BusSettings;
import io.domainbus.testkit.TestEventBus;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What the starter does only after minutes. */
class VirtualTimeTest {
    private final ApplicationContextRunner runner = Contexts.bare().withUserConfiguration(OnVirtualTime.class);

    @Configuration(proxyBeanMethods = false)
    static class OnVirtualTime {
        @Bean
        TestEventBus bus(BeanFactory beans) {
            return TestEventBus.builder()
                    .with(engine -> BusSettings.apply(beans, engine))
                    .build();
        }
    }

    @Test
    void aCallIsHungOnlyAfterTheTimeOfTheProperty() {
        runner.withPropertyValues("domainbus.unwell-after=10m").run(context -> {
            TestEventBus bus = context.getBean(TestEventBus.class);
            CompletableFuture<Void> call = new CompletableFuture<>();
            bus.subscribeAsync(DomainEvent.class, event -> call);
            bus.publish(placed("milk"));

            bus.advance(Duration.ofMinutes(9));
            assertThat(bus.health().isWell()).isTrue();
            bus.advance(Duration.ofMinutes(2));
            assertThat(bus.health().subscriptions().get(0).problems())
                    .map(Problem::kind)
                    .contains(Problem.Kind.HUNG);
            call.complete(null);
        });
    }

    @Test
    void aPausedContextRedrivesNothingUntilItIsRestarted() {
        runner.withBean(Mail.class).run(context -> {
            TestEventBus bus = context.getBean(TestEventBus.class);
            for (int pauses = 1; pauses <= 2; pauses++) {
                bus.failNext("mail", 4);
                bus.publish(placed("milk"));
                bus.advance(Duration.ofSeconds(1));

                context.stop();
                bus.advance(Duration.ofHours(2));
                assertThat(bus.deadLetters().size()).isOne();

                context.start();
                assertThat(bus.deadLetters().size()).isZero();
                assertThat(context.getBean(Mail.class).heard).hasSize(pauses);
            }
        });
    }
}
