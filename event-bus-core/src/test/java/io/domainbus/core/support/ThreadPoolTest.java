package io.domainbus.core.support;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.BusScheduler.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test decides when each thread that the pool asks for arrives, and when each timer fires. */
@Timeout(60)
class ThreadPoolTest {
    private record Timer(Duration delay, Runnable task) {}

    private final BlockingQueue<Runnable> askedFor = new LinkedBlockingQueue<>();
    private final BlockingQueue<Timer> timers = new LinkedBlockingQueue<>();
    private final AtomicInteger refusals = new AtomicInteger();
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final ThreadPool pool = new ThreadPool(this::ask, (delay, task) -> timers.add(new Timer(delay, task)));

    @AfterEach
    void close() {
        gate.complete(null);
        pool.close();
    }

    @Test
    void aThreadThatNeverArrivesIsAskedForAgainWithGrowingPatience() throws Exception {
        CompletableFuture<Thread> ran = runOn(pool.share("mail", 1));
        List<Long> patience = new ArrayList<>();

        for (int lost = 0; lost < 3; lost++) {
            assertThat(askedFor).hasSize(1);
            askedFor.clear();
            Timer timer = timers.remove();
            patience.add(timer.delay.toSeconds());
            timer.task.run();
        }
        arrive();

        assertThat(ran.get().getName()).isEqualTo("mail");
        assertThat(patience).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aTaskBehindOneThatHangsGetsAThreadAlthoughTheFirstTwoAreRefused() throws Exception {
        CompletableFuture<Void> hangs = new CompletableFuture<>();
        pool.share("hung", 1).execute(() -> {
            hangs.complete(null);
            gate.join();
        });
        CompletableFuture<Thread> ran = runOn(pool.share("mail", 1));
        refusals.set(2);
        arrive();
        hangs.get();

        while (askedFor.isEmpty()) {
            timers.remove().task.run();
        }
        arrive();

        assertThat(ran.get().getName()).isEqualTo("mail");
        assertThat(refusals).hasValue(0);
    }

    @Test
    void aRefusedTaskIsGivenBackAndLeavesItsRoom() throws Exception {
        Workers mail = pool.share("mail", 1);
        AtomicInteger refusedRuns = new AtomicInteger();
        refusals.set(1);

        assertThatThrownBy(() -> mail.execute(refusedRuns::incrementAndGet)).isInstanceOf(OutOfMemoryError.class);
        CompletableFuture<Thread> ran = runOn(mail);
        arrive();

        ran.get();
        assertThat(refusedRuns).hasValue(0);
    }

    @Test
    void aThreadThatArrivesAfterTheCloseEnds() throws Exception {
        CompletableFuture<Thread> ran = runOn(pool.share("mail", 1));
        pool.close();

        arrive().join();

        assertThat(ran).isNotDone();
    }

    @Test
    void closingAShareSparesTheThreadThatHasMovedOnToAnother() throws Exception {
        Workers first = pool.share("first", 1);
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        CompletableFuture<Thread> earlier = runOn(first);
        CompletableFuture<Thread> later = new CompletableFuture<>();
        pool.share("second", 1).execute(() -> {
            later.complete(Thread.currentThread());
            gate.join();
            interrupted.complete(Thread.currentThread().isInterrupted());
        });
        arrive();
        assertThat(later.get()).isSameAs(earlier.get());

        first.close();
        gate.complete(null);

        assertThat(interrupted.get()).isFalse();
    }

    @Test
    void aFailureThatCannotEvenBeLoggedCostsNeitherTheThreadNorTheSharesRoom() throws Exception {
        Workers mail = pool.share("mail", 1);
        mail.execute(() -> {
            throw new IllegalStateException() {
                @Override
                public String getMessage() {
                    throw new AssertionError("no message");
                }
            };
        });
        CompletableFuture<Thread> ran = runOn(mail);

        Thread only = arrive();

        assertThat(ran.get(30, SECONDS)).isSameAs(only);
    }

    private void ask(Runnable runner) {
        if (refusals.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
            throw new OutOfMemoryError("unable to create native thread");
        }
        askedFor.add(runner);
    }

    private Thread arrive() throws InterruptedException {
        Thread thread = new Thread(askedFor.take());
        thread.start();
        return thread;
    }

    private static CompletableFuture<Thread> runOn(Workers share) {
        CompletableFuture<Thread> ran = new CompletableFuture<>();
        share.execute(() -> ran.complete(Thread.currentThread()));
        return ran;
    }
}
