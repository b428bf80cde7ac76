package io.domainbus.todo;

import static io.domainbus.todo.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.console.Browser;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.interactions.Actions;

@EnabledIfEnvironmentVariable(named = "DOMAINBUS_BROWSER", matches = ".+")
class BrowserTest extends WithOrigin {
    private static final String MARKUP = "<i>Milk</i> & <img src=x> 牛乳";
    private static final String TITLES = "#todos .text";
    private static final String LIST_TITLE = "#list-title .text";

    private static Browser browser;

    @BeforeAll
    static void openBrowser() throws IOException {
        browser = Browser.open(URI.create("about:blank"));
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void aVisitorWatchesANotificationFailAndParkAndRedrivesItInTheConsole() {
        visit(client.address());
        eventually(() -> assertThat(client.text("/api/instance")).contains("\"browsers\":1"));
        add(MARKUP);
        shows(TITLES, MARKUP);

        browser.element("#broken").click();
        browser.element(".tick").click();
        browser.press("Archive");
        shows("#subscriptions .bad", "2 dead letters");
        eventually(() -> assertThat(browser.text("#events"))
                .containsSubsequence("parked", "dead letter", "retry 1", "TodoCreated " + MARKUP));

        followTheLinkToTheConsole();
        browser.driver().findElement(By.linkText("notifications")).click();
        browser.press("Redrive all");
        client.breakNotifications(false);
        browser.element("dialog .primary").click();
        eventually(() -> assertThat(browser.text("#redrives")).contains("notifications"));

        visit(client.address());
        shows("#subscriptions .bad");
    }

    @Test
    void anEditStaysOpenWhateverHappensInASecondTab() {
        String todo = client.create("Buy");
        visit(client.address());
        browser.element(TITLES).sendKeys(Keys.END, " mi");
        browser.element(LIST_TITLE).sendKeys(Keys.END, " of mi");

        WebDriver driver = browser.driver();
        String firstTab = driver.getWindowHandle();
        driver.switchTo().newWindow(WindowType.TAB);
        visit(client.address());
        browser.element(".tick").click();
        browser.element(LIST_TITLE).sendKeys(Keys.END, "!", Keys.ENTER);
        eventually(() -> assertThat(client.text("/api/settings")).contains("Todos!"));
        driver.close();
        driver.switchTo().window(firstTab);
        browser.element("#todos .completed");
        create(9); // which pushes it off the first page

        eventually(() -> assertThat(browser.texts(TITLES)).startsWith("9").endsWith("Buy mi"));
        assertThat(client.get(todo).get("title").asText()).isEqualTo("Buy");
        assertThat(client.text("/api/settings")).contains("Todos!");

        browser.element(LIST_TITLE).sendKeys(Keys.END, "ne");
        browser.element("#list-title .save").click();
        browser.element("#todos .editing .text").sendKeys(Keys.END, "lk", Keys.ENTER);
        eventually(() -> assertThat(client.get(todo).get("title").asText()).isEqualTo("Buy milk"));
        assertThat(client.text("/api/settings")).contains("Todos of mine");
        shows(".editing");
    }

    @Test
    void escapeOrCancelDropsAnEdit() {
        String todo = client.create("Buy");
        visit(client.address());

        browser.element(TITLES).sendKeys(" nothing", Keys.ESCAPE, Keys.ENTER);
        browser.element(LIST_TITLE).sendKeys(" nothing");
        browser.element("#list-title .cancel").click();
        add("Later");

        shows(".text", "Todos", "Later", "Buy");
        assertThat(client.get(todo).get("version").asInt()).isOne();
    }

    @Test
    void aRefusalIsShownAndItsTextIsKept() {
        String todo = client.create("Buy");
        visit(client.address());
        browser.element(TITLES).sendKeys(Keys.END, " milk");
        client.post(todo + "/archive");

        browser.element(TITLES).sendKeys(Keys.ENTER);
        shows("#problem", "Cannot rename a todo that is already archived");
        shows(TITLES, "Buy milk");
        browser.element(TITLES).sendKeys(Keys.ESCAPE);
        shows(TITLES);

        add(" ");
        shows("#problem", "The title must not be blank");
    }

    @Test
    void whatIsTypedWhileTheServerIsDownIsKeptUntilItCanBeSaved() {
        client.create("Buy");
        visit(client.address());
        stopOrigin();
        shows("#connection", "out of date");

        browser.element("#broken").click();
        browser.element(TITLES).sendKeys(Keys.END, " milk", Keys.ENTER);
        browser.element(LIST_TITLE).sendKeys(Keys.END, "!", Keys.ENTER);
        add("Buy tea");
        eventually(() ->
                assertThat(browser.element("#title").getDomProperty("value")).isEqualTo("Buy tea"));
        shows("#problem", "The server cannot be reached. The change may not have been saved.");
        shows("#broken:checked");

        restart();
        shows("#connection", "live");
        shows(".editing .text", "Todos!", "Buy milk");
        List.of(TITLES, LIST_TITLE, "#title")
                .forEach(field -> browser.element(field).sendKeys(Keys.ENTER));
        eventually(() ->
                assertThat(client.get("/api/todos").findValuesAsText("title")).containsExactly("Buy milk", "Buy tea"));
        assertThat(client.text("/api/settings")).contains("Todos!");
    }

    @Test
    void thePagesOfAFrozenOriginAndOfItsMirrorSayThatTheyAreOutOfDate() throws Exception {
        try (Program origin = Program.run(folder, "--port", "0", "--db", "frozen.db");
                TodoApplication mirror = startMirrorOf(origin.client())) {
            visit(origin.client().address());
            origin.signal("STOP");

            shows("#connection", "out of date");
            assertThat(browser.text("#warning")).contains("The server does not answer", "The last news came at");
            browser.driver().get(mirror.address().toString());
            eventually(() -> assertThat(browser.text("#warning")).contains("This mirror cannot read its origin"));

            origin.signal("CONT");
            shows("#connection, #warning:not(:empty)", "live");
        }
    }

    @Test
    void aMirrorsPageFollowsTheOriginUntilThatStops() {
        String todo = client.create("Buy milk");
        try (TodoApplication mirror = startMirrorOf(client)) {
            visit(mirror.address());
            eventually(() -> assertThat(browser.text("#sync")).contains("caught up", "1 of 1 todo"));
            shows("#add, #list button:enabled, [role=textbox]");
            client.post(todo + "/complete");
            shows(".completed .text", "Buy milk");

            stopOrigin();
            eventually(() ->
                    assertThat(browser.text("#warning")).contains("cannot read its origin", "The last news came at"));
            shows("#connection", "out of date");
            shows(TITLES, "Buy milk");

            followTheLinkToTheConsole();
            eventually(() -> assertThat(browser.text("main")).contains("todos", "settings", "mirror-view"));
        }
    }

    @Test
    void aDoubleClickActsOnceAndIsNoError() {
        create(2);
        visit(client.address());

        browser.element("#title").sendKeys("3");
        new Actions(browser.driver())
                .doubleClick(browser.element("#add button"))
                .perform();
        shows(TITLES, "3", "2", "1");

        // In one step, so that both clicks come before the first answer.
        browser.driver().executeScript("arguments[0].click(); arguments[0].click()", browser.element(".tick"));
        shows(".completed .text", "3");
        eventually(() -> assertThat(browser.text("#statistics")).contains("1 completed"));
        shows("#problem");

        // The page's clock stands still, while a refresh between the clicks could put the next row under the pointer.
        browser.driver().executeScript("const now = performance.now(); performance.now = () => now");
        new Actions(browser.driver()).click(browser.element(".archive")).perform();
        eventually(() -> assertThat(browser.text("#statistics")).contains("1 archived"));
        new Actions(browser.driver()).click().perform();
        browser.driver().executeScript("delete performance.now");
        shows(TITLES, "2", "1");
        assertThat(client.get("/api/todos").findValuesAsText("status")).containsExactly("OPEN", "OPEN", "ARCHIVED");
    }

    @Test
    void archivedTodosLeaveTheListAndAllOfFiftyCanBeReached() {
        client.create("Current");
        create(50).forEach(todo -> client.post(todo + "/archive"));
        client.awaitEmptyOutbox(); // or late events make the page grow under the pointer
        visit(client.address());
        shows(TITLES, "Current");

        browser.element("#archived").click();
        for (int rows : List.of(8, 40)) {
            eventually(() -> assertThat(browser.texts(".archived")).hasSize(rows));
            browser.press("Show older todos");
        }
        eventually(() ->
                assertThat(browser.texts(TITLES)).hasSize(50).startsWith("50").endsWith("1"));
        shows("#more");
    }

    @Test
    void thePageFitsAPhone() {
        client.create("W".repeat(200));
        WebDriver.Window window = browser.driver().manage().window();
        Dimension desk = window.getSize();
        window.setSize(new Dimension(360, 740));
        try {
            visit(client.address());
            browser.element(TITLES).sendKeys("!");

            assertThat((Long) browser.driver().executeScript("return document.documentElement.scrollWidth"))
                    .isLessThanOrEqualTo(360);
        } finally {
            window.setSize(desk);
        }
    }

    /** Creates the todos "1", "2" and so on, and returns their paths. */
    private List<String> create(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> client.create("" + i))
                .toList();
    }

    private TodoApplication startMirrorOf(Client origin) {
        return start(
                0,
                folder.resolve("mirror.db").toString(),
                "--mirror",
                origin.address().toString());
    }

    private static void visit(URI page) {
        browser.driver().get(page.toString());
        shows("#connection", "live");
    }

    private static void followTheLinkToTheConsole() {
        browser.driver().get(browser.element("#bus a").getDomProperty("href"));
    }

    private static void add(String title) {
        browser.element("#title").sendKeys(title, Keys.ENTER);
    }

    /** Waits until just these texts are what the selector shows. */
    private static void shows(String selector, String... texts) {
        eventually(() -> assertThat(browser.texts(selector)).containsExactly(texts));
    }
}
