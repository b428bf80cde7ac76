package io.domainbus.spring.shop;

import static io.domainbus.testkit.EventBusAssertions.assertThat;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import io.domainbus.spring.test.DomainbusTest;
import io.domainbus.testkit.TestEventBus;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@DomainbusTest({Orders.class, Inventory.class})
class InventoryTest {
    @MockitoBean Purchases purchases;
    @MockitoBean Stock stock;
    @Autowired Orders orders;
    @Autowired TestEventBus bus;

    @Test
    void anOrderReservesItsStockOnce() throws Exception {
        orders.place(new Purchase("milk"));
        bus.redeliver(bus.published().get(0));

        assertThat(bus).hasPublishedExactly(OrderPlaced.class);
        verify(stock).reserve("milk");
    }

    @Test
    void retriesComeOnVirtualTime() throws Exception {
        bus.failNext("inventory", 1);
        orders.place(new Purchase("milk"));

        bus.advance(Duration.ofMillis(99));
        verifyNoInteractions(stock);
        bus.advance(Duration.ofMillis(1));

        verify(stock).reserve("milk");
    }
}
