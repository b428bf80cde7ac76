package io.domainbus.todo;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.regex.Pattern;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium, from the PATH. Where there is none, the test that asks for it is skipped. */
record Browser(ChromeDriverService service, RemoteWebDriver driver) implements AutoCloseable {
    static Browser open(URI page) throws IOException {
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
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium does not start as root otherwise
        }
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(find("chromedriver"))
                .build();
        service.start();
        try {
            RemoteWebDriver driver = new RemoteWebDriver(service.getUrl(), options, false);
            driver.manage().timeouts().implicitlyWait(Duration.ofSeconds(60));
            driver.get(page.toString());
            return new Browser(service, driver);
        } catch (RuntimeException e) {
            service.close();
            throw e;
        }
    }

    WebElement element(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    void press(String label) {
        driver.findElement(By.xpath("//button[.='" + label + "']")).click();
    }

    String text(String selector) {
        return element(selector).getDomProperty("textContent");
    }

    @Override
    public void close() {
        try (service) {
            driver.quit();
        }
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
