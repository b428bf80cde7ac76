package io.domainbus.console;

import static io.domainbus.console.Shop.order;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.EventBus;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardTest {
    private static final ConsoleAuthenticator ANYONE = request -> Optional.of("anyone");

    @AutoClose
    private final Shop shop = new Shop();

    @Test
    void listensOnLoopbackAndElsewhereOnlyWithAnAuthenticator() throws UnknownHostException {
        assertThat(InetAddress.getByName(shop.console.uri().getHost()).isLoopbackAddress())
                .isTrue();
        assertThatIllegalStateException()
                .isThrownBy(builder().address(new InetSocketAddress(0).getAddress())::start)
                .withMessageContaining("needs an authenticator");
    }

    @Test
    void refusesSettingsThatLeaveItUnguardedOrMakeNoSense() {
        assertThatIllegalStateException().isThrownBy(builder()::handler).withMessageContaining("guardedByHost");
        assertThatIllegalStateException().isThrownBy(builder().guardedByHost()::start);
        assertThatIllegalArgumentException().isThrownBy(() -> builder().port(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> builder().allowHost("https://ops.example"));
        assertThatIllegalArgumentException().isThrownBy(() -> ConsoleAuthenticator.basic("ops", " "));
    }

    @Test
    void saysWhichPortIsTaken() {
        int port = shop.console.uri().getPort();

        assertThatThrownBy(builder().port(port)::start)
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining(":" + port);
    }

    /** A request that is let in gets 200, or for a POST 404. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    GET  | localhost:8090         |                         |             | 200
    GET  | [::1]:8090             |                         |             | 200
    GET  | OPS.example            |                         |             | 200
    GET  | other.example:8090     |                         | same-origin | 403
    GET  | localhost.other.example |                        |             | 403
    GET  | localhost:8090         |                         | cross-site  | 200
    GET  | localhost:8090         | https://other.example   | cross-site  | 403
    POST | localhost:8090         |                         |             | 404
    POST | localhost:8090         | http://localhost:8090   |             | 404
    POST | 127.0.0.1:8090         | https://proxy.example   | same-origin | 404
    POST | localhost:8090         | http://localhost:3000   |             | 403
    POST | localhost:8090         | null                    |             | 403
    POST | localhost:8090         |                         | same-site   | 403
    POST | localhost:8090         |                         | cross-site  | 403
    """)
    void checksHostAndOrigin(String method, String host, String origin, String site, int status) {
        Map<String, String> headers = new HashMap<>();
        headers.put("Host", host);
        headers.put("Origin", origin);
        headers.put("Sec-Fetch-Site", site);

        assertThat(status(builder().authenticator(ANYONE).allowHost("ops.example"), method, headers))
                .isEqualTo(status);
    }

    @Test
    void aHostThatGuardsItChoosesTheNamesButOtherSitesStayOut() {
        EventBusConsole.Builder mounted = builder().guardedByHost();

        assertThat(status(mounted, "POST", Map.of("Host", "shop.example", "Origin", "https://shop.example")))
                .isEqualTo(404);
        assertThat(status(mounted, "POST", Map.of("Host", "shop.example", "Origin", "https://other.example")))
                .isEqualTo(403);
    }

    @Test
    void itsOwnServerAppliesTheChecks() {
        assertThat(shop.client()
                        .send("POST", "api/subscriptions/mail/redrive", "Origin", "https://other.example")
                        .error(403))
                .contains("other sites");
        assertThat(shop.client()
                        .send("GET", "")
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'");
        assertThat(shop.client().send("HEAD", "api/health").status()).isEqualTo(200);
    }

    @Test
    void anAuthenticatorGuardsEveryAddress() {
        shop.restartConsole(builder -> builder.authenticator(ConsoleAuthenticator.basic("ops", "sésame")));

        for (String path : List.of("", "main.js", "api/health")) {
            assertThat(shop.client()
                            .send("GET", path)
                            .headers()
                            .firstValue("WWW-Authenticate")
                            .orElseThrow())
                    .startsWith("Basic");
            assertThat(shop.client()
                            .send("GET", path, "Authorization", basic("ops:sesame"))
                            .status())
                    .isEqualTo(401);
            assertThat(shop.client()
                            .send("GET", path, "Authorization", basic("ops:sésame"))
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void neitherAGetNorAReadOnlyConsoleChangesAnything() {
        shop.subscribe("mail");
        Shop.Placed order = order("a", 1, "down");
        shop.place(order);
        shop.broken = false;
        String letter = "letters/" + order.eventId();
        List<String> actions = List.of("redrive", "retire", "replay", letter + "/redrive", letter + "/discard");

        actions.forEach(action ->
                shop.client().send("GET", "api/subscriptions/mail/" + action).error(405));
        shop.restartConsole(EventBusConsole.Builder::readOnly);
        actions.forEach(
                action -> shop.client().post("api/subscriptions/mail/" + action).error(403));

        assertThat(shop.letters()).isOne();
    }

    private EventBusConsole.Builder builder() {
        return EventBusConsole.builder(shop.bus).port(0);
    }

    private static int status(EventBusConsole.Builder builder, String method, Map<String, String> headers) {
        String path = method.equals("GET") ? "/api/health" : "/api/subscriptions/nobody/redrive";
        try (ConsoleHandler handler = builder.handler()) {
            return handler.handle(ConsoleRequest.of(method, "/", path, headers::get))
                    .status();
        }
    }

    private static String basic(String credentials) {
        return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    /** The manual's examples. */
    static EventBusConsole onThisMachine(EventBus bus) {
        EventBusConsole console = EventBusConsole.builder(bus).port(8090).start();
        System.out.println("The console is at " + console.uri());
        return console;
    }

    static EventBusConsole onEveryAddress(EventBus bus) throws UnknownHostException {
        EventBusConsole console = EventBusConsole.builder(bus)
                .address(InetAddress.getByName("0.0.0.0"))
                .authenticator(ConsoleAuthenticator.basic("ops", System.getenv("CONSOLE_PASSWORD")))
                .allowHost("orders.internal")
                .start();
        return console;
    }
}
