package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles one statement a line, from outside the package, and looks at which lines the compiler refuses. */
class SlotsCompileTest {
    private static final String HEAD = "import io.domainbus.sync.*; import java.util.concurrent.*; class User {"
            + " SyncEngine engine; PageFetcher<String> fetch; LiveOpener<String> open; Schedule every; SyncStrategy<String> made;"
            + " Callable<String> get; Callable<Flow.Publisher<String>> watch; SingleItemStrategy<String> custom; void use() {";
    private static final String PAGINATED = "s -> s.paginated(fetch)";
    private static final String LIVE = "s -> s.live(open)";
    private static final String POLL = "s -> s.poll(fetch, every)";
    private static final String THEN = "s -> s.paginated(fetch).then(s.live(open))";
    private static final List<String> ITEM_MODES =
            List.of("s -> s.once(get)", "s -> s.poll(get, every)", "s -> s.subscribe(watch)");

    @TempDir
    Path classes;

    @Test
    void eachSlotTakesExactlyItsModes() {
        Map<String, List<String>> slots = Map.of(
                "made = SyncStrategy.oldToNew(%s);",
                List.of(PAGINATED, LIVE, POLL, THEN),
                "made = SyncStrategy.newToOld(%s, " + LIVE + ");",
                List.of(PAGINATED),
                "made = SyncStrategy.newToOld(" + PAGINATED + ", %s);",
                List.of(LIVE),
                "made = SyncStrategy.bidirectional(%s, " + PAGINATED + ", " + LIVE + ");",
                List.of(PAGINATED),
                "made = SyncStrategy.bidirectional(" + PAGINATED + ", %s, " + LIVE + ");",
                List.of(PAGINATED),
                "made = SyncStrategy.bidirectional(" + PAGINATED + ", " + PAGINATED + ", %s);",
                List.of(LIVE),
                "engine.singleItem(\"i\", String.class).source(%s).start();",
                ITEM_MODES);
        List<String> valid = new ArrayList<>();
        List<String> wrong = new ArrayList<>();
        slots.forEach((slot, modes) -> Stream.concat(Stream.of(PAGINATED, LIVE, POLL, THEN), ITEM_MODES.stream())
                .forEach(mode -> (modes.contains(mode) ? valid : wrong).add(slot.formatted(mode))));

        assertThat(refused(valid)).isEmpty();
        assertThat(refused(wrong)).isEqualTo(wrong).hasSize(37);
    }

    @Test
    void thereIsNoOtherWayToASourceOrToStart() {
        List<String> wrong = List.of(
                "new Slots.Pages();",
                "Object slot = Slots.PAGES;",
                "new SyncSource.Paginated<String>(fetch);",
                "engine.collection(\"c\", String.class).start();",
                "engine.singleItem(\"i\", String.class).start();",
                "engine.singleItem(\"i\", String.class).strategy(custom).source(s -> s.once(get));",
                "engine.singleItem(\"i\", String.class).source(s -> s.once(get)).strategy(custom);",
                "engine.singleItem(\"i\", String.class).strategy(made);",
                "engine.collection(\"c\", Integer.class).strategy(SyncStrategy.oldToNew(" + PAGINATED + "));");

        assertThat(refused(wrong)).isEqualTo(wrong);
    }

    private List<String> refused(List<String> statements) {
        String source = HEAD + "\n" + String.join("\n", statements) + "\n}}";
        JavaFileObject file = new SimpleJavaFileObject(URI.create("string:///User.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return source;
            }
        };
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> options =
                List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes.toString());
        ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, diagnostics, options, null, List.of(file))
                .call();
        return diagnostics.getDiagnostics().stream()
                .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
                .map(each -> (int) each.getLineNumber())
                .distinct()
                .sorted()
                .map(line -> statements.get(line - 2))
                .toList();
    }
}
