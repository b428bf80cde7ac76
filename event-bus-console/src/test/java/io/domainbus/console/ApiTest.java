package io.domainbus.console;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.console.Client.encode;
import static io.domainbus.console.Shop.eventually;
import static io.domainbus.console.Shop.order;
import static io.domainbus.console.Shop.orders;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import io.domainbus.RetryPolicy;
import io.domainbus.console.Shop.Placed;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class ApiTest {
    private static final String MAIL = "api/subscriptions/mail";

    @AutoClose
    private final Shop shop = new Shop();

    private final Client client = shop.client();

    @Test
    void healthFailsForAsLongAsLettersWait() {
        shop.subscribe("mail");
        assertThat(client.get("api/health").get("well").asBoolean()).isTrue();

        shop.place(order("a", 1, "down"), order("a", 2, ""));
        // The health shows the last count of letters if a new one is slow in coming.
        eventually(() -> {
            JsonNode problem = client.send("GET", "api/health").expect(503).at("/problems/0");
            assertThat(problem.get("subscription").asText()).isEqualTo("mail");
            assertThat(problem.get("kind").asText()).isEqualTo("HOLDING_LETTERS");
            assertThat(client.get(MAIL).get("letters").asInt()).isEqualTo(2);
        });

        shop.broken = false;
        client.redrive(MAIL + "/redrive");
        eventually(() -> {
            assertThat(client.get("api/health").get("problems")).isEmpty();
            assertThat(client.get(MAIL).get("letters").asInt()).isZero();
        });
        assertThat(shop.handled).containsExactly("a/1", "a/2");
    }

    @Test
    void theRateFollowsTheEventsThatAreHandled() {
        shop.subscribe("mail");

        eventually(() -> {
            shop.place(orders("a", 10, ""));
            assertThat(client.get(MAIL).get("rate").asDouble()).isPositive();
        });

        JsonNode overview = client.get("api/overview");
        JsonNode times = overview.get("times");
        assertThat(overview.at("/subscriptions/0/rates")).hasSameSizeAs(times);
        assertThat(client.get("api/overview?since=" + times.get(0)).get("times"))
                .doesNotContain(times.get(0))
                .contains(times.get(1));
    }

    @Test
    void everyLetterCanBeReachedPageByPage() {
        shop.subscribe("mail");
        shop.place(orders("a", 100, "No stock for order %d"));

        List<String> seen = new ArrayList<>();
        int pages = 0;
        for (String after = "0"; !after.equals("null"); pages++) {
            JsonNode page = client.get(MAIL + "/letters?after=" + after);
            seen.addAll(page.findValuesAsText("aggregateId"));
            after = page.get("next").asText();
        }

        assertThat(seen).hasSize(100).doesNotHaveDuplicates();
        assertThat(pages).isEqualTo(2);
    }

    @Test
    void redrivesOneKindOfErrorOrOneAggregateAndNothingElse() {
        shop.subscribe("mail");
        shop.place(orders("a", 120, "No stock for order %d"));
        shop.place(order("a1", 2, ""), order("b", 1, "down"), order("c", 1, "down"));
        shop.broken = false;
        JsonNode errors = client.get(MAIL + "/errors");
        assertThat(errors.findValuesAsText("letters")).containsExactly("120", "2", "1");

        JsonNode ended = client.redrive(
                MAIL + "/redrive?error=" + encode(errors.at("/errors/0/kind").asText()));
        client.redrive(MAIL + "/redrive?aggregate=c");

        assertThat(ended.get("letters").asInt()).isEqualTo(120);
        assertThat(ended.get("left").asInt()).isZero();
        assertThat(shop.handled).hasSize(122).containsSubsequence("a1/1", "a1/2", "c/1");
        assertThat(client.get(MAIL + "/letters").findValuesAsText("aggregateId"))
                .containsExactly("b");
    }

    @Test
    void aRedriveThatFailsTriesEachAggregateOnceAndSaysWhy() {
        shop.subscribe("mail");
        shop.place(order("a", 1, "still down"));
        for (int version = 2; version <= 120; version++) {
            shop.place(order("a", version, ""));
        }

        JsonNode ended = client.redrive(MAIL + "/redrive");

        assertThat(ended.get("left").asInt()).isEqualTo(120);
        assertThat(ended.get("failedAggregates").asInt()).isOne();
        assertThat(ended.get("lastError").asText()).isEqualTo("java.io.IOException: still down");
    }

    @Test
    void aRedriveThatIsAskedForTwiceRunsOnceAndCanBeStopped() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        AtomicInteger started = new AtomicInteger();
        shop.bus.subscribeAsync(Placed.class, named("mail"), order -> {
            if (shop.broken) {
                throw new IOException("down");
            }
            started.incrementAndGet();
            return gate;
        });
        shop.place(orders("a", 100, ""));
        shop.broken = false;

        String id = client.post(MAIL + "/redrive").expect(202).get("id").asText();
        assertThat(client.post(MAIL + "/redrive").expect(202).get("id").asText())
                .isEqualTo(id);
        eventually(() -> assertThat(started).hasPositiveValue());
        assertThat(client.post("api/redrives/" + id + "/stop")
                        .expect(200)
                        .get("state")
                        .asText())
                .isEqualTo("STOPPED");
        gate.complete(null);

        eventually(() -> assertThat(shop.letters()).isBetween(68L, 99L).isEqualTo(100L - started.get()));
    }

    @Test
    void aParkedLetterLeadsToTheEventThatHoldsItUp() {
        shop.subscribe(named("mail").retry(RetryPolicy.fixed(Duration.ofMillis(1), 1)));
        shop.subscribe("audit");
        Placed parked = order("a", 2, "");
        shop.place(order("a", 1, "down"), parked, order("a", 3, ""));

        JsonNode aggregate = client.get(MAIL + "/letters/" + parked.eventId()).get("aggregate");

        assertThat(aggregate.findValuesAsText("aggregateVersion")).containsExactly("1", "2", "3", "1");
        assertThat(aggregate.at("/first/error/stackTrace").asText()).contains("IOException: down", "Shop.java");
        assertThat(Instant.parse(aggregate.get("nextAttempt").asText()))
                .isAfter(parked.metadata().occurredAt().plusSeconds(20));
        assertThat(client.get("api/subscriptions/audit/letters/" + parked.eventId())
                        .at("/aggregate/nextAttempt")
                        .isNull())
                .isTrue();
    }

    @Test
    void findsAnAggregateACorrelationOrAnEventInEverySubscription() {
        shop.subscribe("mail");
        shop.subscribe("audit");
        Placed wanted = new Placed(order("a+b &c", 1, "").metadata().withCorrelationId("request/7"), "down", "");
        shop.place(order("other", 1, "down"), wanted);

        for (String id : List.of("a+b &c", "request/7", wanted.eventId().toString())) {
            JsonNode found = client.get("api/letters?search=" + encode(id));
            assertThat(found.findValuesAsText("name")).containsExactly("audit", "mail");
            assertThat(found.findValuesAsText("aggregateId")).containsExactly("a+b &c", "a+b &c");
        }
    }

    @Test
    void payloadsAreHiddenUnlessSwitchedOn() {
        shop.subscribe("mail");
        Placed order = order("a", 1, "down");
        shop.place(order);
        String letter = MAIL + "/letters/" + order.eventId();

        for (String path : List.of(letter, MAIL + "/letters", "api/letters?search=a", "api/overview")) {
            assertThat(client.get(path).toString()).doesNotContain("4111-1111", "customer-7");
        }
        shop.restartConsole(EventBusConsole.Builder::showPayloads);
        assertThat(shop.client().get(letter).toString()).contains("4111-1111", "customer-7");
    }

    @Test
    void aDiscardRemovesOneLetterReleasesTheRestAndIsLogged() {
        shop.subscribe("mail");
        Placed first = order("a\nb", 1, "down");
        shop.place(first, order("a\nb", 2, ""), order("c", 1, "down"));
        String discard = MAIL + "/letters/" + first.eventId() + "/discard";
        Logger logger = (Logger) LoggerFactory.getLogger("io.domainbus.console");
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        logger.addAppender(log);

        try (ConsoleHandler handler =
                EventBusConsole.builder(shop.bus).guardedByHost().handler()) {
            handler.handle(
                    ConsoleRequest.of("POST", "", "/" + discard, header -> null).withUser("ops"));
        } finally {
            logger.detachAppender(log);
        }

        eventually(() -> assertThat(shop.letters()).isOne());
        assertThat(shop.handled).containsExactly("a\nb/2");
        assertThat(client.post(discard).error(404)).contains("handled or discarded");
        assertThat(log.list)
                .map(ILoggingEvent::getFormattedMessage)
                .singleElement()
                .asString()
                .contains("Operator 'ops' asks to discard order.placed " + first.eventId(), "'a\\nb'", "'mail'");
    }

    @Test
    void theLettersOfAClosedSubscriptionAreShownAndCanBeDiscarded() {
        Placed order = order("a", 1, "down");
        shop.subscribe("mail");
        shop.place(order);
        shop.bus.subscription("mail").orElseThrow().close();

        eventually(() -> assertThat(client.get("api/subscriptions")
                        .at("/subscriptions/0/letters")
                        .asInt())
                .isOne());
        assertThat(client.post(MAIL + "/redrive").error(409)).contains("closed");
        client.post(MAIL + "/letters/" + order.eventId() + "/discard").expect(200);
        assertThat(shop.letters()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a/b", "..", "-", "a b+c%41?#", "\"\\\u0001é🫖"})
    void anyNameCanBeAddressed(String name) {
        shop.subscribe(name);

        assertThat(client.get("api/subscriptions/" + encode(name)).get("name").asText())
                .isEqualTo(name);
        assertThat(client.get("api/subscriptions/-?subscription=" + encode(name))
                        .get("name")
                        .asText())
                .isEqualTo(name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
    POST | mail/redrive?agregate=a              | 400 | no parameter 'agregate'
    POST | mail/redrive?aggregate=a&error=b     | 400 | only one of
    POST | mail/redrive?aggregate=a&aggregate=b | 400 | given twice
    POST | mail/redrive?subscription=other      | 400 | no parameter 'subscription'
    POST | nobody/redrive                       | 404 | no subscription 'nobody'
    POST | mail/letters/7/discard               | 400 | must be a UUID
    POST | mail/replay                          | 400 | 'from' is missing
    POST | mail/replay?from=yesterday           | 400 | must be a time
    POST | mail/retire                          | 409 | No outbox
    GET  | mail/letters?limit=201               | 400 | from 1 to 200
    GET  | mail/letters?after=x                 | 400 | 'after' must be a number
    GET  | mail/nothing                         | 404 | nothing at
    """)
    void badInputIsRefusedWithItsCause(String method, String path, int status, String cause) {
        shop.subscribe("mail");

        assertThat(client.send(method, "api/subscriptions/" + path).error(status))
                .contains(cause);
    }
}
