package io.domainbus.testkit;

import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each test its own {@link TestEventBus}, as a parameter of the test, of its {@code @BeforeEach} and
 * {@code @AfterEach} methods and of its class's constructor, and closes it afterwards. Tests may run in parallel.
 *
 * <p>It fails a test that leaves a handler failure it never looked at. To look is to read {@link TestEventBus#failures()},
 * to list, count, assert on or discard the dead letter, to see the event in {@code stalled}, or to be told as the publisher
 * of an inline handler. A failure that a later attempt healed, or that the test asked for, does not count.
 */
public final class EventBusExtension implements ParameterResolver, AfterEachCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(EventBusExtension.class);

    /** Not AutoCloseable, so that JUnit leaves the closing to this extension. */
    private record Held(TestEventBus bus) {}

    private final Supplier<TestEventBus> factory;

    /** For {@code @ExtendWith}: each bus has the default settings. */
    public EventBusExtension() {
        this(TestEventBus::create);
    }

    private EventBusExtension(Supplier<TestEventBus> factory) {
        this.factory = factory;
    }

    /** For {@code @RegisterExtension}: the factory makes a new bus for each test. */
    public static EventBusExtension using(Supplier<TestEventBus> factory) {
        return new EventBusExtension(Checks.notNull(factory, "factory"));
    }

    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == TestEventBus.class;
    }

    @Override
    public TestEventBus resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException("A TestEventBus belongs to one test, but "
                    + parameter.getDeclaringExecutable() + " serves a whole class");
        }
        return context.getStore(NAMESPACE)
                .getOrComputeIfAbsent(Held.class, key -> new Held(factory.get()), Held.class)
                .bus();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Held held = context.getStore(NAMESPACE).remove(Held.class, Held.class);
        if (held != null) {
            finish(held.bus(), context);
        }
    }

    /** Closes a bus that a test has used, and fails the test if it left a failure unnoticed. For an extension that makes its own. */
    public static void finish(TestEventBus bus, ExtensionContext context) {
        List<HandlerFailure> unnoticed = bus.unnoticedFailures();
        bus.closeAsync(Duration.ZERO); // with no grace, so that no retry runs against a torn-down fixture
        if (!unnoticed.isEmpty()) {
            AssertionError error = new AssertionError(
                    "The test left handler failures that it never looked at:" + Listing.of(unnoticed),
                    unnoticed.get(0).error());
            context.getExecutionException().ifPresentOrElse(own -> own.addSuppressed(error), () -> {
                throw error;
            });
        }
    }
}
