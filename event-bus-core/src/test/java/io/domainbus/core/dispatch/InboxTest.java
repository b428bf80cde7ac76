package io.domainbus.core.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.core.support.EventContext;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The ring on one thread. Each item is its own position, so a wrong slot shows. */
final class InboxTest {
    private final Inbox inbox = new Inbox();
    private long head;

    @Test
    void itemsKeepTheirPositionsAsTheRingWrapsAndGrows() {
        Random random = new Random(1);
        for (int step = 0; step < 5_000; step++) {
            switch (random.nextInt(4)) {
                case 0 -> inbox.append(inbox.tail(), EventContext.NONE);
                case 1 -> append(random.nextInt(24));
                default -> take(Math.min(inbox.tail() - head, random.nextInt(14)));
            }
        }
        take(inbox.tail() - head);

        assertThat(inbox.slots()).containsOnlyNulls();
    }

    @Test
    void aRingThatIsEmptiedInTimeDoesNotGrow() {
        int size = inbox.slots().length;

        for (int lap = 0; lap < 100; lap++) {
            append(size - 1);
            take(size - 1);
        }

        assertThat(inbox.slots()).hasSize(size);
    }

    @Test
    void aBurstsMemoryIsGivenBackOnceItsLastItemHasGone() {
        int size = inbox.slots().length;
        append(20_000);
        take(19_999);
        inbox.shrink();
        take(1);

        inbox.shrink();

        assertThat(inbox.slots()).hasSize(size);
        append(100);
        take(100);
    }

    @Test
    void anItemCanBeReplacedAfterTheRingHasWrapped() {
        append(15);
        take(15);
        append(4);

        inbox.set(17, "withdrawn");

        assertThat(LongStream.range(15, 19).mapToObj(inbox::get)).containsExactly(15L, 16L, "withdrawn", 18L);
    }

    private void append(int count) {
        long tail = inbox.tail();
        inbox.append(LongStream.range(tail, tail + count).boxed().toArray(), count, EventContext.NONE);
    }

    private void take(long count) {
        for (long end = head + count; head < end; head++) {
            assertThat(inbox.get(head)).isEqualTo(head);
        }
        inbox.clearUpTo(head);
    }
}
