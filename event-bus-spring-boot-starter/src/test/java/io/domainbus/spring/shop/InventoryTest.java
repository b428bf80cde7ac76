package io.domainbus.spring.shop;

import static io.domainbus.testkit.EventBusAssertions.assertThat;
import static org.mockito.Mockito.verify;

import io.domainbus.spring.test.DomainbusTest;
import io.domainbus.testkit.TestEventBus;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@DomainbusTest({Orders.class, Inventory.class})
class InventoryTest {
    @MockitoBean
    Purchases purchases;

    @MockitoBean
    Stock stock;

    @Autowired
    Orders orders;

    @Autowired
    TestEventBus bus;

    @Test
    void anOrderReservesItsStockOnce() throws Exception {
        orders.place(new Purchase("milk"));
        bus.redeliver(bus.published().get(0));

        assertThat(bus).hasPublishedExactly(OrderPlaced.class);
        verify(stock).reserve("milk");
    }
}
