package io.domainbus.vertx;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs an application module on the module path, in a JVM of its own . */
class AnnotatedModuleTest {
    private static final String MAIN = """
            package shop;

            import io.domainbus.*;

            public class Main {
                record Paid(EventMetadata metadata) implements DomainEvent {}

                @Subscribe
                private void on(Paid event) {
                    System.out.println("handled " + event.aggregateId());
                }

                public static void main(String[] args) {
                    try (EventBus bus = io.domainbus.vertx.VertxEventBus.create()) {
                        bus.register(new Main());
                        bus.publish(new Paid(EventMetadata.of("order-1", 1)));
                    } catch (IllegalArgumentException refused) {
                        System.out.println(refused.getMessage());
                    }
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void aPackageThatIsNotOpenIsRefusedWithTheLineToAdd() throws Exception {
        assertThat(run("exports shop;"))
                .contains(
                        "Cannot register shop.Main:",
                        "  - Main.on(Paid) is in a package that module shop does not open:"
                                + " add 'opens shop to io.domainbus.vertx;' to its module-info");
    }

    @Test
    void thatLineIsEnough() throws Exception {
        assertThat(run("opens shop to io.domainbus.vertx;")).contains("handled order-1");
    }

    private List<String> run(String directive) throws IOException, InterruptedException {
        String libraries = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry ->
                        entry.matches(".*(event-bus-(api|core|vertx).target.|vertx-core|netty-|jackson-|slf4j-api).*"))
                .filter(entry -> !entry.endsWith("test-classes") && !entry.endsWith("-tests.jar"))
                .collect(Collectors.joining(File.pathSeparator));
        Path module = Files.writeString(
                folder.resolve("module-info.java"), "module shop { requires io.domainbus.vertx; " + directive + " }");
        Path main = Files.writeString(folder.resolve("Main.java"), MAIN);
        String classes = folder.resolve("classes").toString();
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertThat(javac.run(
                        System.out, System.err, "-p", libraries, "-d", classes, module.toString(), main.toString()))
                .isZero();

        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(
                        java, "-p", libraries + File.pathSeparator + classes, "-m", "shop/shop.Main")
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor()).as(Files.readString(output)).isZero();
        } finally {
            process.destroyForcibly();
        }
        return Files.readAllLines(output);
    }
}
