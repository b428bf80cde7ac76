package io.domainbus.spring.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;

import io.domainbus.EventMetadata;
import io.domainbus.Subscription;
import io.domainbus.spring.test.DomainbusTest;
import io.domainbus.testkit.TestEventBus;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@DomainbusTest
@TestPropertySource(
        properties = {
            "domainbus.subscriptions.ledger.concurrency=2",
            "domainbus.subscriptions.elsewhere.concurrency=2",
            "domainbus.defaults.retry-delay=1h"
        })
@MockitoBean(types = {Stock.class, Charges.class, Mishaps.class})
class SliceTest {
    @RepeatedTest(2)
    void byDefaultItHasEverySubscriberAndNothingElseAndAFreshBus(@Autowired ApplicationContext context) {
        TestEventBus bus = context.getBean(TestEventBus.class);

        context.publishEvent(new OrderPlaced(EventMetadata.of("order-1", 1), "milk"));

        assertThat(bus.published()).hasSize(1);
        assertThat(bus.subscriptions())
                .extracting(Subscription::name)
                .containsExactly("inventory", "ledger", "shipping");
        assertThat(bus.subscription("ledger").orElseThrow().options().concurrency())
                .isEqualTo(2);
        assertThat(context.getBeanNamesForType(Orders.class)).isEmpty();
        assertThat(context.getBeanNamesForType(DataSource.class)).isEmpty();
    }

    @Test
    void retriesFollowThePropertiesOnVirtualTime(@Autowired TestEventBus bus, @Autowired Stock stock) throws Exception {
        bus.failNext("inventory", 1);
        bus.publish(new OrderPlaced(EventMetadata.of("order-1", 1), "milk"));

        bus.advance(Duration.ofMinutes(59));
        verifyNoInteractions(stock);
        bus.advance(Duration.ofMinutes(1));

        verify(stock).reserve("milk");
    }
}
