package io.domainbus.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MountingTest {
    private final Shop shop = new Shop();
    private final EventBus bus = shop.bus;
    private final Vertx vertx = Vertx.vertx();
    private final Router router = Router.router(vertx);
    private ConsoleHandler console;
    private URI mount;

    @BeforeEach
    void mountInVertx() {
        shop.subscribe("mail");
        console = mount();
        int port = vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        mount = URI.create("http://127.0.0.1:" + port + "/admin/bus");
    }

    private ConsoleHandler mount() {
        ConsoleHandler console = EventBusConsole.builder(bus).guardedByHost().handler();
        router.route("/admin/bus/*")
                .blockingHandler(
                        context -> {
                            HttpServerRequest request = context.request();
                            ConsoleResponse response = console.handle(ConsoleRequest.of(
                                    request.method().name(), "/admin/bus", request.uri(), request::getHeader));
                            context.response()
                                    .setStatusCode(response.status())
                                    .headers()
                                    .setAll(response.headers());
                            context.end(Buffer.buffer(response.body()));
                        },
                        false);
        return console;
    }

    @AfterEach
    void close() {
        vertx.close().await();
        console.close();
        shop.close();
    }

    @Test
    void servesThePageAndTheApiBelowItsPath() {
        Client client = new Client(mount);

        assertThat(client.send("GET", "").headers().firstValue("Location")).contains("./bus/");
        assertThat(client.send("GET", "/").body()).contains("<title>Domainbus console</title>");
        assertThat(client.get("/api/subscriptions").at("/subscriptions/0/name").asText())
                .isEqualTo("mail");
    }

    @Test
    @NeedsBrowser
    void aBrowserFindsThePageWithoutTheLastSlash() throws IOException {
        try (Browser browser = Browser.open(mount)) {
            assertThat(browser.text("td.name")).isEqualTo("mail");
            assertThat(browser.driver().getCurrentUrl()).isEqualTo(mount + "/");
        }
    }

    @Test
    @NeedsBrowser
    void thePageSendsTheTokenThatItsHostAsksFor() throws IOException {
        router.post("/guarded/*").handler(context -> {
            if ("7".equals(context.request().getHeader("X-Token"))) {
                context.next();
            } else {
                context.fail(403);
            }
        });
        router.route("/guarded/*").blockingHandler(context -> {
            HttpServerRequest request = context.request();
            ConsoleResponse response = console.handle(
                    ConsoleRequest.of(request.method().name(), "/guarded", request.uri(), request::getHeader)
                            .withCsrfToken("X-Token", "7"));
            context.response().setStatusCode(response.status()).headers().setAll(response.headers());
            context.end(Buffer.buffer(response.body()));
        });
        shop.place(Shop.order("a", 1, "down"));

        try (Browser browser = Browser.open(mount.resolve("/guarded/#subscription=mail"))) {
            browser.press("Discard");
            browser.press("Discard letter");
            Shop.eventually(() -> assertThat(shop.letters()).isZero());
        }
    }
}
