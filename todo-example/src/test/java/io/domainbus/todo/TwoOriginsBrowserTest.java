package io.domainbus.todo;

import static io.domainbus.todo.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.console.Browser;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.openqa.selenium.Keys;

/** Two origins on one PostgreSQL database. Whichever runs a subscription, both pages tell the same story. */
@EnabledIfEnvironmentVariable(named = "DOMAINBUS_BROWSER", matches = ".+")
class TwoOriginsBrowserTest {
    @Test
    void eachPageShowsWhatIsDoneOnTheOther() throws IOException {
        try (PostgresSchema schema = new PostgresSchema();
                TodoApplication first = WithOrigin.start(0, schema.url());
                TodoApplication second = WithOrigin.start(0, schema.url());
                Browser left = Browser.open(first.address());
                Browser right = Browser.open(second.address())) {
            List<Browser> both = List.of(left, right);
            for (TodoApplication origin : List.of(first, second)) {
                eventually(() -> assertThat(new Client(origin.address()).text("/api/instance"))
                        .contains("\"browsers\":1"));
            }

            left.element("[data-role=origin] #title").sendKeys("Buy milk", Keys.ENTER);
            right.element(".tick"); // the new row moves the switch, which a click could then miss
            right.element("#broken").click();
            left.element("#broken:checked");
            right.element(".tick").click();
            for (Browser page : both) {
                eventually(() -> assertThat(page.texts("#subscriptions .bad")).containsExactly("1 dead letter"));
            }

            left.element("#broken").click();
            right.element("#broken:not(:checked)");
            new Client(second.address()).post("/console/api/subscriptions/notifications/redrive");

            for (Browser page : both) {
                eventually(() -> assertThat(page.texts("#events li:not(.trouble) p"))
                        .containsExactly(
                                "NotificationSent Completed: Buy milk",
                                "TodoCompleted Buy milk",
                                "TodoCreated Buy milk"));
                eventually(() -> assertThat(page.texts("#subscriptions .bad")).isEmpty());
                eventually(
                        () -> assertThat(page.text("#statistics")).isEqualTo("1 created · 1 completed · 0 archived"));
            }
        }
    }
}
