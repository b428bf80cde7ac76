package io.domainbus.manual;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shop.DurableShop;
import shop.Shop;

/** Runs the manual's whole programs as a reader would: each in a JVM of its own, which must end by itself. */
class ProgramsTest {
    @TempDir
    Path folder;

    @Test
    void theShopPrintsAnOrdersEventsInOrder() throws Exception {
        assertThat(outputOf(Shop.class).lines()).containsSubsequence("order-42: OrderPlaced", "order-42: OrderShipped");
    }

    @Test
    void theDurableShopHandlesItsCommittedEventOnce() throws Exception {
        assertThat(outputOf(DurableShop.class).lines()).containsOnlyOnce("Thank you for order-42");
    }

    private String outputOf(Class<?> program) throws Exception {
        Path output = folder.resolve("output.txt");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), program.getName())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, MINUTES)).as("it ends by itself").isTrue();
            String printed = Files.readString(output);
            assertThat(process.exitValue()).as(printed).isZero();
            return printed;
        } finally {
            process.destroyForcibly();
        }
    }
}
