package io.domainbus.spring.test;

import io.domainbus.testkit.EventBusExtension;
import io.domainbus.testkit.TestEventBus;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/** Ends each test of a slice as the test kit's own extension does. */
final class SliceExtension implements AfterEachCallback {
    @Override
    public void afterEach(ExtensionContext context) {
        EventBusExtension.finish(SpringExtension.getApplicationContext(context).getBean(TestEventBus.class), context);
    }
}
