package io.domainbus.spring.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.jdbc.Dialect;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.spring.PendingEvents;
import io.domainbus.spring.shop.Charges;
import io.domainbus.spring.shop.Mishaps;
import io.domainbus.spring.shop.Orders;
import io.domainbus.spring.shop.Purchase;
import io.domainbus.spring.shop.ShopApplication;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.tracing.Tracer;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The shop with a web server, Actuator on a port of its own, Spring Security's defaults, tracing, and tables from Flyway. */
class ActuatorTest {
    private static final String OPERATOR = "Basic b3BlcmF0b3I6c2VjcmV0"; // operator:secret

    private static ConfigurableApplicationContext shop;

    private final HttpClient client =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();

    @RestController
    static class Counter {
        @Autowired
        Orders orders;

        @GetMapping("/order")
        void order() {
            orders.place(new Purchase("traced"));
        }
    }

    @BeforeAll
    static void start(@TempDir Path migrations) throws IOException {
        Files.writeString(
                migrations.resolve("V1__events.sql"), JdbcStores.schema(Dialect.H2, JdbcStores.DEFAULT_TABLE_PREFIX));
        shop = new SpringApplicationBuilder(ShopApplication.class, Counter.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "management.server.address=127.0.0.1",
                        "management.server.port=0",
                        "management.server.base-path=/ops",
                        "management.endpoints.web.exposure.include=health,domainbus",
                        "management.endpoint.domainbus.access=unrestricted",
                        "management.endpoint.health.show-details=always",
                        "management.endpoint.health.probes.enabled=true",
                        "management.tracing.sampling.probability=1",
                        "spring.security.user.name=operator",
                        "spring.security.user.password=secret",
                        "spring.flyway.locations=filesystem:" + migrations,
                        "spring.jpa.hibernate.ddl-auto=update",
                        "domainbus.jdbc.migrate=false",
                        "domainbus.subscriptions.ledger.retries=0")
                .run();
    }

    @AfterAll
    static void stop() {
        shop.close();
    }

    @Test
    void aDeadLetterShowsInTheHealthAndFailsNoProbeAndTheConsoleRedrivesIt() throws Exception {
        shop.getBean(Mishaps.class).plan("ledger milk", () -> {
            throw new IOException("The printer is on fire");
        });
        shop.getBean(Orders.class).place(new Purchase("milk"));
        shop.getBean(PendingEvents.class).await();

        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(send(management("health")).body()).contains("DEGRADED", "HOLDING_LETTERS"));
        assertThat(send(management("health")).statusCode()).isEqualTo(200);
        assertThat(send(management("health/liveness")).body()).contains("UP");
        assertThat(shop.getBean(MeterRegistry.class).getMeters())
                .anyMatch(meter -> meter.getId().getName().startsWith("domainbus.")
                        && "ledger".equals(meter.getId().getTag("subscription")));

        String redrive = "domainbus/api/subscriptions/ledger/redrive";
        Matcher token = Pattern.compile("\"(X-CSRF-TOKEN)\":\\s*\"([^\"]+)")
                .matcher(send(signedIn(management("domainbus/api/overview?since=0")))
                        .body());
        assertThat(token.find()).isTrue();
        HttpRequest.Builder post = signedIn(management(redrive)).POST(HttpRequest.BodyPublishers.noBody());
        assertThat(send(post).statusCode()).isIn(401, 403);
        assertThat(send(post.header(token.group(1), token.group(2))).statusCode())
                .isEqualTo(202);
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> shop.getBean(Charges.class).countByReason("ledger milk") == 1);
    }

    @Test
    void theStoresWaitForFlyway() {
        assertThat(shop.getBeanFactory().getBeanDefinition("domainbusStores").getDependsOn())
                .contains("flywayInitializer");
    }

    @Test
    void theConsoleIsReadOnlyByDefaultAndWorksUnderAnyPath() throws Exception {
        try (ConfigurableApplicationContext plain = new SpringApplicationBuilder(ShopApplication.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.servlet.context-path=/shop",
                        "spring.mvc.servlet.path=/mvc",
                        "management.endpoints.web.exposure.include=*",
                        "spring.security.user.name=operator",
                        "spring.security.user.password=secret",
                        "spring.flyway.enabled=false")
                .run()) {
            URI overview = URI.create("http://127.0.0.1:%s/shop/mvc/actuator/domainbus/api/overview"
                    .formatted(plain.getEnvironment().getProperty("local.server.port")));

            assertThat(send(signedIn(HttpRequest.newBuilder(overview))).body())
                    .containsPattern("\"readOnly\":\\s*true");
        }
    }

    @Test
    void theConsoleIsOnTheManagementPortAndBehindItsSecurity() throws Exception {
        assertThat(send(management("domainbus/")).statusCode()).isEqualTo(401);
        assertThat(send(signedIn(at("local.server.port", "/actuator/domainbus/")))
                        .statusCode())
                .isEqualTo(404);

        HttpResponse<String> page = send(signedIn(management("domainbus/")).header("Accept", "text/html"));
        assertThat(page.statusCode()).isEqualTo(200);
        assertThat(page.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/html");
        assertThat(page.headers().firstValue("Content-Security-Policy")).isPresent();
        assertThat(send(signedIn(management("domainbus"))).headers().firstValue("Location"))
                .contains("./domainbus/");
        assertThat(send(signedIn(management("domainbus/api/subscriptions"))).body())
                .contains("inventory");
    }

    @Test
    void aTraceContinuesFromTheRequestThroughTheOutboxToTheHandlers() throws Exception {
        String trace = "0af7651916cd43dd8448eb211c80319c";
        List<String> seen = new CopyOnWriteArrayList<>();
        for (String subscriber : List.of("inventory", "shipping")) {
            shop.getBean(Mishaps.class)
                    .plan(
                            subscriber + " traced",
                            () -> seen.add(shop.getBean(Tracer.class)
                                    .currentSpan()
                                    .context()
                                    .traceId()));
        }

        send(signedIn(at("local.server.port", "/order")).header("traceparent", "00-" + trace + "-b7ad6b7169203331-01"));
        shop.getBean(PendingEvents.class).await();

        assertThat(seen).containsExactly(trace, trace);
    }

    private static HttpRequest.Builder management(String endpoint) {
        return at("local.management.port", "/ops/actuator/" + endpoint);
    }

    private static HttpRequest.Builder at(String port, String path) {
        return HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + shop.getEnvironment().getProperty(port) + path));
    }

    private static HttpRequest.Builder signedIn(HttpRequest.Builder request) {
        return request.header("Authorization", OPERATOR);
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
