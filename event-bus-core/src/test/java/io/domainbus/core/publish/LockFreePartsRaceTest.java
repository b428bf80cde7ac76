package io.domainbus.core.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.core.Race;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The lock-free parts of publishing, each by itself. */
@Tag(Race.TAG)
class LockFreePartsRaceTest {
    @Test
    void theAdmissionLockAdmitsOneThreadAtATime() throws Exception {
        Race.check(() -> {
            AdmissionLock lock = new AdmissionLock();
            int[] count = {0};
            Runnable increment = () -> locked(lock, () -> count[0]++);
            return new Race(
                    List.of(increment, increment, increment),
                    () -> assertThat(count[0]).isEqualTo(3));
        });
    }

    @Test
    void threadsThatAddTheirCellsAtOnceLoseNoCount() throws Exception {
        Race.check(() -> {
            ThreadCount count = new ThreadCount();
            List<Runnable> threads = IntStream.range(0, 2)
                    .mapToObj(Caller::new)
                    .<Runnable>map(caller -> () -> {
                        count.increment(caller);
                        count.increment(caller);
                    })
                    .toList();
            return new Race(threads, () -> assertThat(count.sum()).isEqualTo(4));
        });
    }

    private static void locked(AdmissionLock lock, Runnable section) {
        lock.lock();
        try {
            section.run();
        } finally {
            lock.unlock();
        }
    }
}
