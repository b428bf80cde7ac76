package io.domainbus.console;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.console.Client.encode;
import static io.domainbus.console.Shop.eventually;
import static io.domainbus.console.Shop.order;
import static io.domainbus.console.Shop.orders;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.domainbus.Health;
import io.domainbus.console.Shop.Placed;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console of one instance operates a subscription that only the other has. */
class TwoInstancesTest {
    private static final String MAIL = "api/subscriptions/mail";

    private SharedDatabase database;
    private Shop worker;
    private Shop front;

    @BeforeEach
    void start(@TempDir Path folder) throws SQLException {
        database = new SharedDatabase(folder);
        worker = new Shop(database.stores());
        front = new Shop(database.stores());
        worker.subscribe("mail");
        eventually(() -> assertThat(front.client()
                        .get("api/subscriptions")
                        .at("/subscriptions/0/holder")
                        .isTextual())
                .isTrue());
    }

    @AfterEach
    void stop() throws SQLException {
        front.close();
        worker.close();
        database.close();
    }

    @Test
    void aScriptRedrivesOneKindOfErrorOnTheOtherInstance() {
        worker.place(order("a", 1, "No stock for 7"), order("a", 2, ""), order("b", 1, "down"));
        Client client = front.client();
        assertThat(client.post(MAIL + "/retire").error(409)).contains("while an instance subscribes it");
        assertThat(client.redrive(MAIL + "/redrive?aggregate=b").get("left").asInt())
                .isOne();
        worker.broken = false;

        JsonNode ended = client.redrive(MAIL + "/redrive?error=" + encode("java.io.IOException: No stock for …"));

        assertThat(ended.get("left").asInt()).isZero();
        eventually(() -> assertThat(worker.letters()).isOne());
        assertThat(worker.handled).containsExactly("a/1", "a/2");
    }

    @Test
    void theLettersThatASubscriptionKeepsToItselfAreFound() {
        front.subscribe(named("cache").onEveryInstance());
        front.bus.publish(order("a", 1, "down"));
        Client client = front.client();

        eventually(() -> assertThat(client.get("api/letters?search=a").findValuesAsText("name"))
                .containsExactly("cache"));
        front.broken = false;
        client.redrive("api/subscriptions/cache/redrive");

        assertThat(front.handled).containsExactly("a/1");
    }

    @Test
    @NeedsBrowser
    void anOperatorDiscardsRedrivesReplaysAndRetires() throws IOException {
        Placed poison = order("poison", 1, "Malformed");
        worker.place(poison);
        worker.place(orders("a", 3, "down"));
        Supplier<Optional<String>> holderOfMail =
                () -> worker.bus.health().subscription("mail").flatMap(Health.OfSubscription::holder);
        eventually(() -> assertThat(holderOfMail.get()).isPresent());
        String holder = holderOfMail.get().orElseThrow();
        try (Browser browser = Browser.open(front.console.uri())) {
            eventually(() -> assertThat(browser.element(".holder").getDomAttribute("title"))
                    .isEqualTo(holder));
            assertThat(browser.text(".holder"))
                    .endsWith(":" + ProcessHandle.current().pid());
            assertThat(browser.text(".sources")).contains("Outbox");
            browser.click("td.name a");

            browser.click("[data-key='" + poison.eventId() + "'] [data-key=Discard]");
            browser.press("Discard letter");
            eventually(() -> assertThat(browser.texts(".letters td.name")).containsExactlyInAnyOrder("a1", "a2", "a3"));

            worker.broken = false;
            browser.press("Redrive all");
            browser.click("dialog .primary");
            eventually(() ->
                    assertThat(browser.texts(".well .outcome")).containsExactly("3 letters at the start, 0 left"));
            assertThat(worker.handled).containsExactlyInAnyOrder("a1/1", "a2/1", "a3/1");

            // "Redrive all" goes with the last letter, and that moves the button beside it.
            eventually(() -> assertThat(browser.texts(".tile.letters strong")).containsExactly("0"));
            browser.press("Replay");
            browser.press("Replay events");
            eventually(() -> assertThat(worker.handled).hasSize(7).contains("poison/1"));

            worker.close();
            browser.press("Retire");
            assertThat(browser.text("dialog")).contains("mail loses its place");
            browser.press("Retire subscription");
            eventually(() -> assertThat(browser.texts("main h2")).containsExactly("Nothing is subscribed yet"));
        }
    }
}
