package io.domainbus.core.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.core.Race;
import io.domainbus.core.support.EventContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The ring, between a publisher and its consumer. */
@Tag(Race.TAG)
class InboxRaceTest {
    private static final int SMALLEST_RING = 16;

    @Test
    void theInboxKeepsItsItemsWhileItWrapsOrGrows() throws Exception {
        Race.check(() -> {
            Inbox inbox = new Inbox();
            inbox.append(numbers(0, SMALLEST_RING - 1), SMALLEST_RING - 1, EventContext.NONE);
            Reader reader = new Reader(inbox);
            Object[] batch = numbers(SMALLEST_RING, SMALLEST_RING + 2);
            Runnable writer = () -> {
                inbox.append(SMALLEST_RING - 1, EventContext.NONE);
                inbox.append(batch, batch.length, EventContext.NONE);
                inbox.append(SMALLEST_RING + 2, EventContext.NONE);
            };
            return new Race(List.of(writer, reader::read), () -> reader.expectUpTo(SMALLEST_RING + 3));
        });
    }

    @Test
    void theInboxKeepsAnItemThatComesWhileItShrinks() throws Exception {
        int burst = 8_200;
        Object[] items = numbers(0, burst);
        Race.check(() -> {
            Object lock = new Object();
            Inbox inbox = new Inbox();
            inbox.append(items, burst, EventContext.NONE);
            inbox.clearUpTo(burst);
            Reader reader = new Reader(inbox, burst);
            Runnable consumer = () -> {
                if (inbox.isOversized()) {
                    locked(lock, inbox::shrink);
                }
                reader.read();
            };
            return new Race(
                    List.of(consumer, () -> locked(lock, () -> inbox.append(burst, EventContext.NONE))),
                    () -> reader.expectUpTo(burst + 1));
        });
    }

    private static void locked(Object lock, Runnable section) {
        synchronized (lock) {
            section.run();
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
