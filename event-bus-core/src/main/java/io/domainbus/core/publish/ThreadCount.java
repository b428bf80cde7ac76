package io.domainbus.core.publish;

import io.domainbus.core.support.Cell;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A count that many threads add to. Each of a bus's first threads has a cell of its own, and so needs no atomic step,
 * which would be a third of the bus's share of an inline call. Later threads share an adder.
 */
final class ThreadCount {
    private static final int OWN_CELLS = 256;

    private final LongAdder shared = new LongAdder();
    private volatile @Nullable Cell[] cells = new Cell[0];

    void increment(Caller caller) {
        long number = caller.number;
        if (number >= OWN_CELLS) {
            shared.increment();
            return;
        }
        @Nullable Cell[] known = cells;
        Cell own = number < known.length ? known[(int) number] : null;
        (own != null ? own : addCell((int) number)).incrementAsOnlyWriter();
    }

    private synchronized Cell addCell(int number) {
        Cell cell = new Cell();
        @Nullable Cell[] more = Arrays.copyOf(cells, Math.max(cells.length, number + 1));
        more[number] = cell;
        cells = more;
        return cell;
    }

    long sum() {
        return shared.sum()
                + Arrays.stream(cells)
                        .mapToLong(cell -> cell != null ? cell.value : 0)
                        .sum();
    }
}
