package io.domainbus.console;

import static io.domainbus.console.Shop.eventually;
import static io.domainbus.console.Shop.order;
import static io.domainbus.console.Shop.orders;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.Health;
import io.domainbus.Health.OfSource;
import io.domainbus.Health.Problem;
import io.domainbus.console.Shop.Placed;
import io.domainbus.spi.Operable;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Uses the page as an operator does. */
@NeedsBrowser
class PageTest {
    private static final String ROWS = ".letters td.name";

    private static Browser browser;

    @AutoClose
    private final Shop shop = new Shop();

    @BeforeEach
    void subscribe() throws IOException {
        if (browser == null) {
            browser = Browser.open(URI.create("about:blank"));
        }
        browser.driver().manage().window().setSize(new Dimension(1280, 1000));
        shop.subscribe("mail");
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void theCountOfLettersGoesToZeroWhenAllAreRedriven() {
        shop.subscribe("audit");
        shop.place(orders("a", 3, "down"));
        open("");
        shows("main h2", "2 subscriptions need attention");
        shop.broken = false;

        browser.click("[data-key=mail] a");
        shows(".tile.letters strong", "3");
        browser.press("Redrive all");
        assertThat(browser.text("dialog")).contains("Redrive 3 letters?", "mail");
        assertThat(shop.handled).isEmpty();
        browser.click("dialog .primary");

        shows(".well .outcome", "3 letters at the start, 0 left");
        shows(".tile.letters strong", "0");
        browser.click(".trail a");
        shows(".badge", "Holding letters", "Well");
    }

    @Test
    void everyLetterCanBeReachedAndOneKindRedriven() {
        shop.place(orders("a", 101, "No stock for order %d"));
        shop.place(order("b", 1, "down"));
        open("#subscription=mail");

        List<String> seen = new ArrayList<>();
        for (int size : List.of(50, 50, 2)) {
            eventually(() -> assertThat(browser.texts(ROWS)).hasSize(size).noneMatch(seen::contains));
            seen.addAll(browser.texts(ROWS));
            browser.click("[data-key=Next]");
        }
        browser.click("[data-key=Previous]");
        shows(ROWS, seen.subList(50, 100).toArray(String[]::new));

        shows(".kinds a", "IOException: No stock for order …", "IOException: down");
        browser.click(".kinds li + li a");
        shows(ROWS, "b");
        shop.broken = false;
        browser.press("Redrive these");
        browser.click("dialog .primary");
        shows(".kinds a", "IOException: down");
    }

    @Test
    void doubleClicksDiscardOneLetterAfterAConfirmation() {
        shop.place(orders("a", 20, "down"));
        open("#subscription=mail");
        eventually(() -> assertThat(browser.texts(ROWS)).hasSize(20));
        List<String> rows = browser.texts(ROWS);

        new Actions(browser.driver())
                .doubleClick(browser.element("[data-key=Discard]"))
                .perform();
        assertThat(browser.texts("dialog b")).containsExactly("mail", "order.placed", rows.get(0));
        // As if the dialog had opened with its button under the pointer.
        browser.driver()
                .executeScript(
                        "arguments[0].dispatchEvent(new MouseEvent('click', {detail: 2, bubbles: true, cancelable: true}))",
                        browser.element("dialog .danger"));
        assertThat(browser.element("dialog .danger").getDomAttribute("aria-disabled"))
                .isNull();
        assertThat(shop.letters()).isEqualTo(20);
        new Actions(browser.driver())
                .doubleClick(browser.element("dialog .danger"))
                .perform();

        shows(ROWS, rows.subList(1, 20).toArray(String[]::new));
        shows("dialog");
        assertThat(shop.letters()).isEqualTo(19);
    }

    @Test
    void theKeyboardFindsACorrelationAndDiscardsItsFirstFailedEvent() {
        Placed parked = new Placed(order("a", 2, "").metadata().withCorrelationId("request-7"), "", "");
        shop.place(order("a", 1, "down"), parked);
        open("");

        type(Keys.TAB, Keys.TAB, " request-7 ", Keys.ENTER);
        shows(ROWS, "a");
        tabTo("a");
        type(Keys.ENTER);
        shows(".letter h3", "First failed event", "The event that you chose");
        assertThat(browser.text("main"))
                .contains("Shop.java", "No attempt is planned", "Behind it: 1", "payload is hidden");
        tabTo("Discard");
        type(Keys.ENTER);
        assertThat(focused().getText()).isEqualTo("Cancel");
        type(Keys.ESCAPE);
        shows("dialog");
        assertThat(shop.letters()).isEqualTo(2);
        type(Keys.ENTER, Keys.TAB, Keys.ENTER);

        eventually(() -> assertThat(browser.text("main")).contains("This letter is gone"));
        assertThat(shop.handled).containsExactly("a/2");
    }

    @Test
    void changesFromElsewhereLeaveTypedTextFocusAndAQuestionAlone() {
        Placed first = order("a", 1, "down");
        shop.place(first);
        open("#subscription=mail");
        browser.element("#search input").sendKeys("half-typ");
        shop.place(order("b", 1, "down"));
        shows(ROWS, "a", "b");
        assertThat(focused().getDomProperty("value")).isEqualTo("half-typ");

        browser.press("Discard");
        shop.client().post("api/subscriptions/mail/letters/" + first.eventId() + "/discard");
        shows(ROWS, "b");
        browser.press("Discard letter");

        eventually(() -> assertThat(browser.text("dialog .error")).contains("handled or discarded"));
        assertThat(shop.letters()).isOne();
    }

    @Test
    void aServerThatIsDownIsExplainedAndTheQuestionStays() {
        shop.place(order("a", 1, "down"));
        open("#subscription=mail");
        browser.press("Discard");
        int port = shop.console.uri().getPort();

        shop.console.close();
        browser.press("Discard letter");

        shows("dialog .error", "The console did not answer, so this may or may not have been done.");
        shows("#freshness", "Out of date");
        shows(ROWS, "a");
        shop.restartConsole(builder -> builder.port(port));
        browser.press("Discard letter");
        shows("#freshness", "Live");
        shows(".tile.letters strong", "0");
    }

    @Test
    void aFrozenServerShowsAsOutOfDate() {
        AtomicReference<CompletableFuture<Optional<String>>> user =
                new AtomicReference<>(CompletableFuture.completedFuture(Optional.of("ops")));
        shop.restartConsole(
                builder -> builder.authenticator(request -> user.get().join()));
        open("");

        user.set(new CompletableFuture<>());
        try {
            shows("#freshness", "Out of date");
            assertThat(browser.texts("#stale"))
                    .singleElement()
                    .asString()
                    .containsPattern("What you see is \\d+ s old");
        } finally {
            user.get().complete(Optional.of("ops"));
        }
        shows("#freshness", "Live");
    }

    @Test
    void aCollectionThatIsOutOfTouchSaysWhenItWasLastHeardFrom() {
        Instant then = Instant.now().minusSeconds(5 * 3_600);
        Problem problem = new Problem(Problem.Kind.OUT_OF_TOUCH, then, "Its backend does not answer");
        OfSource prices =
                new OfSource(OfSource.Kind.COLLECTION, "prices", List.of(problem), Health.Lag.NONE, Optional.of(then));
        ((Operable) shop.bus).watch(() -> new Health(List.of(), List.of(prices)));

        open("");

        shows("main h2", "1 source needs attention");
        assertThat(browser.text(".sources tbody")).contains("prices", "Out of touch", "5 h ago");
    }

    @Test
    void textStaysTextAndFitsAPhoneAndNothingComesFromElsewhere() {
        String markup = "<img src=x onerror=alert(1)>/&#" + "W".repeat(70);
        shop.restartConsole(EventBusConsole.Builder::showPayloads);
        shop.subscribe(markup);
        shop.place(new Placed(order(markup, 1, "").metadata().withCorrelationId(markup), markup, markup));
        browser.driver().get("about:blank");
        browser.driver().manage().logs().get("browser");
        browser.driver().manage().window().setSize(new Dimension(500, 800));
        open("");
        browser.driver()
                .executeScript("document.documentElement.style.width = '320px'"); // a window cannot be that narrow

        for (String link : List.of(".subscriptions a", ".letters td.name a", "dd a", ".card h3 a")) {
            WebElement next = browser.element(link);
            assertThat(next.getText()).isEqualTo(markup);
            assertThat(browser.driver()
                            .executeScript("return {images: document.images.length, width: document.body.scrollWidth}"))
                    .isEqualTo(Map.of("images", 1L, "width", 320L));
            next.click();
        }

        assertThat(browser.driver().manage().logs().get("browser").getAll())
                .map(LogEntry::getMessage)
                .isEmpty();
    }

    @Test
    void aReadOnlyConsoleOffersNoAction() {
        shop.restartConsole(EventBusConsole.Builder::readOnly);
        shop.place(order("a", 1, "down"));

        open("#subscription=mail");

        shows(ROWS, "a");
        shows("button", "Find letters");
    }

    private void open(String place) {
        browser.driver().get("about:blank");
        browser.driver().get(shop.console.uri() + place);
        shows("#freshness", "Live");
    }

    private static void shows(String selector, String... texts) {
        eventually(() -> assertThat(browser.texts(selector)).containsExactly(texts));
    }

    private static void type(CharSequence... keys) {
        new Actions(browser.driver()).sendKeys(keys).perform();
    }

    private static void tabTo(String text) {
        for (int i = 0; i < 20 && !focused().getText().equals(text); i++) {
            type(Keys.TAB);
        }
        assertThat(focused().getText()).isEqualTo(text);
    }

    private static WebElement focused() {
        return browser.driver().switchTo().activeElement();
    }
}
