package io.domainbus.contract;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.label;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.HeaderPropagator;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/** Headers stay with an event through retries, dead letters and redrive. */
abstract class HeaderRules extends QueuedScenario {
    private static final ThreadLocal<String> tenant = new ThreadLocal<>();

    private final Queue<String> seen = new ConcurrentLinkedQueue<>();

    HeaderRules(BusFixture fixture) {
        super(fixture);
        settings.headers.add(new HeaderPropagator() {
            @Override
            public void capture(Map<String, String> headers) {
                headers.put("tenant", tenant.get());
            }

            @Override
            public AutoCloseable restore(Map<String, String> headers) {
                String before = tenant.get();
                tenant.set(headers.get("tenant"));
                return () -> tenant.set(before);
            }
        });
        probe.onEach(event -> seen.add(label(event) + " " + tenant.get()));
    }

    private static void as(String name, Runnable action) {
        tenant.set(name);
        try {
            action.run();
        } finally {
            tenant.remove();
        }
    }

    @Test
    void eachEventKeepsItsOwnThroughRetryParkingAndRedrive() {
        Subscription mail = subscribe(mail().retry(RetryPolicy.fixed(Duration.ZERO, 1)), probe.failTimes("a1", 4));
        as("acme", () -> publish("a1"));
        publish("a2");
        as("globex", () -> bus().publishAll(events("a3", "a4")));
        idle();
        failureOf(mail.redrive("a"));
        assertThat(letters(mail))
                .map(letter -> letter.headers().toString())
                .containsExactly("{tenant=acme}", "{}", "{tenant=globex}", "{tenant=globex}");

        await(mail.redrive("a"));

        assertThat(seen)
                .containsExactly(
                        "a1 acme", "a1 acme", "a1 acme", "a1 acme", "a1 acme", "a2 null", "a3 globex", "a4 globex");
    }

    @Test
    void theLetterOfAnInlineHandlerKeepsThemToo() {
        Subscription totals = bus().subscribeAll(named("totals").inline(), probe.failTimes("a1", 1)::handle);
        as("acme", () -> bus().publishAndSettle(events("a1")));
        idle();

        await(totals.redrive("a"));

        assertThat(seen).containsExactly("a1 acme", "a1 acme");
    }

    @Test
    void anInterceptorSeesThemAndRunsInsideTheirScope() {
        settings.interceptors.add(call -> {
            seen.add(call.headers() + " " + tenant.get());
            return call.proceed();
        });
        subscribe(mail(), probe);

        as("acme", () -> publish("a1"));
        idle();

        assertThat(seen).containsExactly("{tenant=acme} acme", "a1 acme");
    }

    @Test
    void nothingIsStoredUnlessAHeaderPropagatorAsks() {
        settings.headers.clear();
        settings.propagators.add(() -> () -> () -> {});

        assertThat(letters(withDeadLetter(mail(), "a1")).get(0).headers()).isEmpty();
    }

    @Test
    void headersPastTheLimitRefuseTheCall() {
        Subscription mail = subscribe(mail(), probe);
        String longest = "x".repeat(HeaderPropagator.SIZE_LIMIT - "tenant".length());
        as(longest, () -> publish("a1"));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> as(longest + "x", () -> publish("a2")))
                .withMessageContainingAll("tenant", "8192");

        assertThat(mail.stats().accepted()).isOne();
    }
}
