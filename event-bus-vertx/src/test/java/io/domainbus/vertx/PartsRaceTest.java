package io.domainbus.vertx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The lock-free parts, each by itself. */
@Tag(Race.TAG)
class PartsRaceTest {
    private static final int SMALLEST_RING = 16;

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

    @Test
    void theInboxKeepsItsItemsWhileItWrapsOrGrows() throws Exception {
        Race.check(() -> {
            Inbox inbox = new Inbox();
            inbox.append(numbers(0, SMALLEST_RING - 1), SMALLEST_RING - 1);
            Reader reader = new Reader(inbox);
            Object[] batch = numbers(SMALLEST_RING, SMALLEST_RING + 2);
            Runnable writer = () -> {
                inbox.append(SMALLEST_RING - 1);
                inbox.append(batch, batch.length);
                inbox.append(SMALLEST_RING + 2);
            };
            return new Race(List.of(writer, reader::read), () -> reader.expectUpTo(SMALLEST_RING + 3));
        });
    }

    @Test
    void theInboxKeepsAnItemThatComesWhileItShrinks() throws Exception {
        int burst = 8_200;
        Object[] items = numbers(0, burst);
        Race.check(() -> {
            AdmissionLock lock = new AdmissionLock();
            Inbox inbox = new Inbox();
            inbox.append(items, burst);
            inbox.clearUpTo(burst);
            Reader reader = new Reader(inbox, burst);
            Runnable consumer = () -> {
                if (inbox.isOversized()) {
                    locked(lock, inbox::shrink);
                }
                reader.read();
            };
            return new Race(
                    List.of(consumer, () -> locked(lock, () -> inbox.append(burst))),
                    () -> reader.expectUpTo(burst + 1));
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

    private static Object[] numbers(int from, int to) {
        return IntStream.range(from, to).boxed().toArray();
    }

    /** Takes what has arrived, as a consumer does. Each item is the number of its position. */
    private static final class Reader {
        private final Inbox inbox;
        private final int first;
        private final List<Object> seen = new ArrayList<>();

        Reader(Inbox inbox) {
            this(inbox, 0);
        }

        Reader(Inbox inbox, int first) {
            this.inbox = inbox;
            this.first = first;
        }

        void read() {
            long tail = inbox.tail();
            for (int position = first + seen.size(); position < tail; position++) {
                seen.add(inbox.get(position));
            }
            inbox.clearUpTo(tail);
        }

        void expectUpTo(int end) {
            read();
            assertThat(seen).containsExactly(numbers(first, end));
        }
    }
}
