package io.domainbus.spring.test;

import io.domainbus.spring.autoconfigure.DomainbusAutoConfiguration;
import io.domainbus.testkit.TestEventBus;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextCustomizerFactories;

/**
 * A test of subscriber beans and those who publish, on a {@link TestEventBus}: with no database, no threads and virtual time. Each
 * test has a context and a bus of its own, and fails if it leaves a handler's failure that it never looked at.
 *
 * <p>It needs {@code event-bus-testkit} and {@code spring-boot-starter-test}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE, properties = "domainbus.durable=false")
@OverrideAutoConfiguration(enabled = false)
@ImportAutoConfiguration({SliceConfiguration.class, DomainbusAutoConfiguration.class})
@ContextCustomizerFactories(SliceFilter.Factory.class)
@DirtiesContext(classMode = DirtiesContext.ClassMode.AFTER_EACH_TEST_METHOD)
@ExtendWith(SliceExtension.class)
public @interface DomainbusTest {
    /** The components to make; {@code @MockitoBean} supplies what they need. Default: every subscriber. */
    Class<?>[] value() default {};
}
