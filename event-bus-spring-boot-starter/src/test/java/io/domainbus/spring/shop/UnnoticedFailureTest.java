package io.domainbus.spring.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.mockito.Mockito.doThrow;

import io.domainbus.EventMetadata;
import io.domainbus.EventPublisher;
import io.domainbus.spring.test.DomainbusTest;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

class UnnoticedFailureTest {
    private static volatile boolean running;

    @DomainbusTest(Inventory.class)
    @EnabledIf("isRunByTheOuterTest")
    static class Careless {
        @MockitoBean
        Stock stock;

        static boolean isRunByTheOuterTest() {
            return running;
        }

        @Test
        void publishes(@Autowired EventPublisher events) throws Exception {
            doThrow(new IOException("Out of milk")).when(stock).reserve("milk");
            events.publish(new OrderPlaced(EventMetadata.of("order-1", 1), "milk"));
        }
    }

    @Test
    void aSliceFailsATestThatOverlooksAHandlersFailure() {
        running = true;
        var failed = EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(Careless.class))
                .execute()
                .testEvents()
                .failed();
        running = false;

        assertThat(failed.list()).singleElement().asString().contains("never looked at", "Out of milk");
    }
}
