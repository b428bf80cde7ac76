package io.domainbus.spring.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.spring.PendingEvents;
import io.domainbus.spring.shop.Mishaps;
import io.domainbus.spring.shop.Orders;
import io.domainbus.spring.shop.Purchase;
import io.domainbus.spring.shop.ShopApplication;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.Awaitility;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The shop in a JVM of its own. It keeps placing orders until it is ended. */
final class ShopProcess implements AutoCloseable {
    private static final int MOST_ORDERS = 10_000;

    private final Process process;
    private final Path log;

    /** If it is to hang, it does so in the handler of its 20th order, with the charge written and not committed. */
    ShopProcess(String url, Path log, boolean hangs) throws IOException {
        this.log = log;
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx256m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-Dhangs=" + hangs,
                        ShopProcess.class.getName(),
                        "--spring.datasource.url=" + url,
                        "--spring.jpa.hibernate.ddl-auto=" + (hangs ? "create" : "none"),
                        "--spring.main.web-application-type=none",
                        "--spring.flyway.enabled=false")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    void awaitLine(String line) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .until(() -> !process.isAlive() || Files.readString(log).contains(line));
        assertThat(log).content().contains(line);
    }

    /** Has it stop ordering, wait for the pending events, and exit. */
    void finish() throws IOException, InterruptedException {
        process.getOutputStream().close();
        assertThat(process.waitFor()).as(Files.readString(log)).isZero();
    }

    /** Sends SIGTERM, as Kubernetes does, and allows as long as that does. */
    void terminate() throws InterruptedException {
        process.toHandle().destroy();
        assertThat(process.waitFor(30, TimeUnit.SECONDS)).isTrue();
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    public static void main(String[] arguments) throws IOException {
        try (ConfigurableApplicationContext shop = SpringApplication.run(ShopApplication.class, arguments)) {
            String prefix = ProcessHandle.current().pid() + "-";
            if (Boolean.getBoolean("hangs")) {
                shop.getBean(Mishaps.class).plan("inventory " + prefix + 20, () -> {
                    System.out.println("Hanging");
                    new CountDownLatch(1).await();
                });
            }
            AtomicBoolean ordering = new AtomicBoolean(true);
            CompletableFuture<Void> ordered = CompletableFuture.runAsync(() -> {
                for (int i = 1; i <= MOST_ORDERS && ordering.get(); i++) {
                    shop.getBean(Orders.class).place(new Purchase(prefix + i));
                    System.out.println("Placed " + i + ".");
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
                }
            });
            System.in.transferTo(OutputStream.nullOutputStream());
            ordering.set(false);
            ordered.join();
            shop.getBean(PendingEvents.class).await(Duration.ofMinutes(2));
        }
    }
}
