package io.domainbus.todo;

import static io.domainbus.todo.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class BrowserTest extends WithOrigin {
    private static final String TITLE = "<i>Milk</i> & <img src=x> 牛乳";

    @Test
    void aVisitorWatchesANotificationFailParkAndGetRedriven() throws IOException {
        try (Browser browser = Browser.open(client.address())) {
            eventually(() -> assertThat(client.text("/api/instance")).contains("\"browsers\":1"));
            browser.element(".origin #title").sendKeys(TITLE, Keys.ENTER);
            assertThat(browser.text("#todos .open p")).isEqualTo(TITLE);

            browser.element("#broken").click();
            eventually(() -> assertThat(client.text("/api/instance")).contains("\"notificationsBroken\":true"));
            browser.element("#todos .tick").click();
            assertThat(browser.text("#dead-letters .bad")).contains("The notification service is down", TITLE);

            browser.press("Archive");
            assertThat(browser.text("#dead-letters .warn")).startsWith("Parked");
            eventually(() -> assertThat(browser.text("#subscriptions")).contains("3 retried", "1 waiting"));

            browser.element("#broken").click();
            eventually(() -> assertThat(client.text("/api/instance")).contains("\"notificationsBroken\":false"));
            browser.press("Redrive");

            // Well before the automatic redrive, so that it is the button's doing.
            await().atMost(Duration.ofSeconds(20))
                    .until(() -> browser.text("#dead-letters").isEmpty());
            eventually(() -> assertThat(browser.text("#events"))
                    .containsSubsequence(
                            "NotificationSent Archived: " + TITLE,
                            "NotificationSent Completed: " + TITLE,
                            "parked",
                            "dead letter",
                            "retry 1",
                            "TodoCreated " + TITLE));
        }
    }

    @Test
    void aTitleIsEditedInPlaceAndARefusalIsShown() throws IOException {
        String todo = client.create("Buy");
        try (Browser browser = Browser.open(client.address())) {
            browser.element("#todos p").sendKeys(Keys.END, " milk", Keys.ENTER);
            eventually(() -> assertThat(client.get(todo).get("title").asText()).isEqualTo("Buy milk"));

            browser.element("#title").sendKeys(" ", Keys.ENTER);
            assertThat(browser.text("#problem:not([hidden])")).isEqualTo("The title must not be blank");
        }
    }

    @Test
    void aMirrorsPageShowsItsProgressAndFollowsTheOrigin() throws IOException {
        String todo = client.create("Buy milk");
        try (TodoApplication mirror = start(
                        0,
                        folder.resolve("mirror.db").toString(),
                        "--mirror",
                        client.address().toString());
                Browser browser = Browser.open(mirror.address())) {
            eventually(() -> assertThat(browser.text("#sync")).contains("caught up", "1 of 1 todo"));
            assertThat(browser.element("#add").isDisplayed()).isFalse();

            client.post(todo + "/complete");

            assertThat(browser.text("#todos .completed p")).isEqualTo("Buy milk");
        }
    }
}
