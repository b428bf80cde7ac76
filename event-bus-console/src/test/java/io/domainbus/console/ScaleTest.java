package io.domainbus.console;

import static io.domainbus.console.Client.encode;
import static io.domainbus.console.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.console.Shop.Placed;
import io.domainbus.spi.HandlerErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Prints how long the console takes with 100,000 letters, each of its own aggregate, and 200 subscriptions. */
@EnabledIfSystemProperty(named = "domainbus.scale", matches = "true")
class ScaleTest {
    private static final int LETTERS = 100_000;
    private static final String MAIL = "api/subscriptions/mail";

    @Test
    void inMemory() throws IOException {
        try (Shop shop = new Shop()) {
            measure("In memory", shop);
            timeRedrive("A redrive of the other 99,000", shop, "");
        }
    }

    @Test
    void inADatabase(@TempDir Path folder) throws IOException, SQLException {
        try (SharedDatabase database = new SharedDatabase(folder);
                Shop shop = new Shop(database.stores())) {
            measure("In a database", shop);
        }
    }

    private static void measure(String where, Shop shop) throws IOException {
        System.out.println(where + ", median and worst of 11 in ms");
        IntStream.range(0, LETTERS).parallel().mapToObj(ScaleTest::letter).forEach(((DeadLetterQueue)
                shop.bus.deadLetters())::add);
        shop.subscribe("mail");
        IntStream.range(1, 200).forEach(n -> shop.subscribe("projection-" + n));
        Client client = shop.client();
        JsonNode last =
                client.get(MAIL + "/letters?aggregate=order-" + (LETTERS - 1)).at("/letters/0");
        String rare = encode(letter(0).errorKind());

        for (String path : List.of(
                "api/health",
                "api/overview",
                MAIL + "/errors",
                MAIL + "/letters",
                MAIL + "/letters?after=" + (LETTERS - 100),
                MAIL + "/letters?error=" + rare,
                MAIL + "/letters/" + last.get("eventId").asText(),
                "api/letters?search=" + last.get("correlationId").asText())) {
            time(path, () -> assertThat(client.send("GET", path).status()).isIn(200, 503));
        }
        try (Browser browser = Browser.open(shop.console.uri())) {
            time(
                    "The page of 200 subscriptions",
                    () -> load(browser, shop.console.uri() + "", ".subscriptions td.name", 200));
            time(
                    "A page of letters",
                    () -> load(browser, shop.console.uri() + "#subscription=mail", ".letters td.name", 50));
        }
        shop.broken = false;
        timeRedrive("A redrive of 1,000", shop, "?error=" + rare);
    }

    private static void timeRedrive(String what, Shop shop, String query) {
        long start = System.nanoTime();
        assertThat(shop.client().redrive(MAIL + "/redrive" + query).get("left").asInt())
                .isZero();
        System.out.printf("%6d        %s%n", (System.nanoTime() - start) / 1_000_000, what);
    }

    private static DeadLetter letter(int n) {
        Placed order = Shop.order("order-" + n, 1, "");
        String message = n % 100 == 0 ? "No address for order-" + n : "HTTP " + (500 + n % 5) + " for order-" + n;
        return new DeadLetter(
                "mail",
                order,
                Optional.of(HandlerErrors.of("mail", order, new IOException(message))),
                Instant.now(),
                0,
                0,
                false,
                Map.of());
    }

    private static void load(Browser browser, String address, String rows, int count) {
        browser.driver().get("about:blank");
        browser.driver().get(address);
        eventually(() -> assertThat(browser.texts(rows)).hasSize(count));
    }

    private static void time(String what, Runnable work) {
        long[] millis = LongStream.range(0, 11)
                .map(round -> {
                    long start = System.nanoTime();
                    work.run();
                    return (System.nanoTime() - start) / 1_000_000;
                })
                .sorted()
                .toArray();
        System.out.printf("%6d %6d %s%n", millis[5], millis[10], what);
    }
}
