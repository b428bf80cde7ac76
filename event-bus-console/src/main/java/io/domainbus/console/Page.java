package io.domainbus.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.domainbus.console.http.Reply;
import io.domainbus.console.http.Router;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Serves the files of the page. They refer to each other and to the API by relative addresses only. */
final class Page {
    private static final List<String> SCRIPTS = List.of(
            "main", "api", "dom", "words", "plot", "actions", "parts", "overview", "subscription", "letter", "search");

    private Page() {}

    static void addTo(Router router) {
        add(router, "", "index.html", "text/html");
        add(router, "style.css", "style.css", "text/css");
        add(router, "icon.svg", "icon.svg", "image/svg+xml");
        for (String script : SCRIPTS) {
            add(router, script + ".js", script + ".js", "text/javascript");
        }
    }

    private static void add(Router router, String path, String file, String type) {
        try (InputStream content = requireNonNull(Page.class.getResourceAsStream("page/" + file), file)) {
            Reply reply = Reply.of(200, type, new String(content.readAllBytes(), UTF_8));
            router.add("GET " + path, call -> reply);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
