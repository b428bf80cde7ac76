package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Blocking loops, on real threads. */
class LiveLoopTest {
    @AutoClose
    private final EventBus bus = VertxEventBus.create();

    private final SyncEngine engine = SyncEngine.builder(bus).requestThreads(1).build();

    @AfterEach
    void closeEngineBeforeBus() {
        engine.close();
    }

    @Test
    void aLoopIsHeldBackByTheStoreAndLosesNothing() throws InterruptedException {
        CountDownLatch applied = new CountDownLatch(5000);
        bus.subscribe(BatchApplied.class, event -> applied.countDown());

        SyncedCollection<String> todos = start((cursor, sink) -> {
            for (int i = 0; i < 5000; i++) {
                sink.accept(List.of(entity("" + i, i)));
            }
        });

        assertThat(applied.await(1, TimeUnit.MINUTES)).isTrue();
        assertThat(todos.size()).isEqualTo(5000);
        assertThat(todos.status().lastError()).isEmpty();
    }

    @Test
    void eachPartitionsLoopHasAThreadAndIsInterruptedWhenItCloses() throws InterruptedException {
        CountDownLatch running = new CountDownLatch(3);
        CountDownLatch interrupted = new CountDownLatch(3);
        PartitionedCollection<String> byList = engine.collection("todos", String.class)
                .partitions(key -> SyncStrategy.oldToNew(source -> source.live((cursor, sink) -> {
                    running.countDown();
                    try {
                        new CountDownLatch(1).await();
                    } catch (InterruptedException expected) {
                        interrupted.countDown();
                    }
                })))
                .start();
        List<Partition<String>> open =
                Stream.of("a", "b", "c").map(byList::open).toList();
        assertThat(running.await(1, TimeUnit.MINUTES)).isTrue();

        open.forEach(Partition::close);

        assertThat(interrupted.await(1, TimeUnit.MINUTES)).isTrue();
        assertThat(open).allMatch(partition -> partition.status().lastError().isEmpty());
    }

    @Test
    void aReadThatIgnoresInterruptsIsEndedByClosingItsSocket() throws Exception {
        CompletableFuture<IOException> ended = new CompletableFuture<>();
        CountDownLatch connected = new CountDownLatch(1);
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            start((cursor, sink) -> {
                Socket socket = sink.closeAtEnd(new Socket(server.getInetAddress(), server.getLocalPort()));
                connected.countDown();
                try {
                    sink.accept(List.of(entity("byte", socket.getInputStream().read())));
                } catch (IOException closed) {
                    ended.complete(closed);
                }
            });
            assertThat(connected.await(1, TimeUnit.MINUTES)).isTrue();

            engine.close();

            assertThat(ended.get(1, TimeUnit.MINUTES)).hasMessageContaining("closed");
        }
    }

    @Test
    void aLoopThatThrowsIsRunAgainFromTheStoredCursorWithItsResourcesClosed() throws Exception {
        CompletableFuture<String> resumed = new CompletableFuture<>();
        AtomicInteger closes = new AtomicInteger();

        start((cursor, sink) -> {
            if (cursor != null) {
                resumed.complete(cursor + " after " + closes + " close");
                return;
            }
            sink.<AutoCloseable>closeAtEnd(closes::incrementAndGet);
            sink.accept(List.of(entity("a", 1)));
            throw new IOException("reset");
        });

        assertThat(resumed.get(1, TimeUnit.MINUTES)).isEqualTo("a@1 after 1 close");
    }

    private SyncedCollection<String> start(LiveLoop<Cursor, String> loop) {
        return engine.collection("todos", String.class)
                .strategy(SyncStrategy.oldToNew(source -> source.live(loop)))
                .start();
    }
}
