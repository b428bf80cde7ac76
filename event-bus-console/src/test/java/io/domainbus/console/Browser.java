package io.domainbus.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium, from the PATH. Where there is none, the test that asks for it is skipped. */
public final class Browser implements AutoCloseable {
    /** Runs the driver in a process group of its own, and ends that when its input closes, as it does if this JVM dies. */
    private static final String KEEPER = """
            export TMPDIR=$(mktemp -d)
            set -m
            "$0" --port=$1 </dev/null &
            exec >&-
            read -r
            kill -KILL -- -$!
            wait
            rm -rf "$TMPDIR"
            """;

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)");

    private final Process keeper;
    private final RemoteWebDriver driver;

    private Browser(Process keeper, RemoteWebDriver driver) {
        this.keeper = keeper;
        this.driver = driver;
    }

    /** Opens a page in a window of 1280 by 1000. The browser reaches no host but 127.0.0.1. */
    public static Browser open(URI page) throws IOException {
        ChromeOptions options = options();
        Process keeper = new ProcessBuilder(
                        "bash", "-c", KEEPER, find("chromedriver").getPath(), "" + freePort())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            RemoteWebDriver driver = new RemoteWebDriver(addressOf(keeper).toURL(), options, false);
            driver.manage().timeouts().implicitlyWait(PATIENCE);
            driver.get(page.toString());
            return new Browser(keeper, driver);
        } catch (RuntimeException e) {
            end(keeper);
            throw e;
        }
    }

    public RemoteWebDriver driver() {
        return driver;
    }

    /** Waits for an element. */
    public WebElement element(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** Waits until a button can be clicked, and clicks it. */
    public void press(String label) {
        click(By.xpath("//button[.='" + label + "']"));
    }

    /** Waits until an element can be clicked, and clicks it. */
    public void click(String selector) {
        click(By.cssSelector(selector));
    }

    private void click(By element) {
        for (long start = System.nanoTime(); ; ) {
            try {
                driver.findElement(element).click();
                return;
            } catch (ElementNotInteractableException | StaleElementReferenceException coveredOrReplaced) {
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw coveredOrReplaced;
                }
            }
        }
    }

    /** Waits for an element, and returns its text. */
    public String text(String selector) {
        return element(selector).getDomProperty("textContent");
    }

    /** Returns the text of each element that is shown now, in one step, so that the page cannot change in between. */
    public List<String> texts(String selector) {
        String script =
                "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.textContent)";
        return ((List<?>) driver.executeScript(script, selector))
                .stream().map(String::valueOf).toList();
    }

    public void screenshot(Path file) throws IOException {
        Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            end(keeper);
        }
    }

    private static ChromeOptions options() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(find("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,1000");
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium does not start as root otherwise
        }
        return options;
    }

    /** Left to itself, the driver takes a port that is free for IPv6, and exits if IPv4 has it in use. */
    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    private static URI addressOf(Process keeper) {
        return keeper.inputReader(UTF_8)
                .lines()
                .map(STARTED::matcher)
                .filter(Matcher::find)
                .map(started -> URI.create("http://127.0.0.1:" + started.group(1)))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("chromedriver did not start"));
    }

    private static void end(Process keeper) {
        try {
            keeper.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        keeper.onExit().join();
    }

    private static File find(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseGet(() -> abort("No " + program + " is on the PATH; install chromium and chromium-driver"));
    }
}
