package io.domainbus.core.source;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random histories against a {@link LedgerModel}. {@code -Ddomainbus.runs=10000} gives the long run. */
class LedgerTest {
    private static final long SEED = Long.getLong("domainbus.seed", 1);
    private static final int RUNS = Integer.getInteger("domainbus.runs", 100);
    private static final int MOST_STUCK = 4;

    enum Trouble {
        /** Without a crash or a lost follow-up, nothing may be repeated. */
        CLEAN_RESTARTS,
        TWO_VERSIONS,
        LOST_FOLLOW_UPS,
        CRASHES
    }

    @ParameterizedTest
    @EnumSource
    void everyEventIsHandledInOrderInBoundedMemoryWhileOtherAggregatesAreStuck(Trouble worst) {
        for (int run = 0; run < RUNS; run++) {
            long seed = SEED + run;
            assertThatCode(() -> run(new Random(seed), worst))
                    .as("seed %d", seed)
                    .doesNotThrowAnyException();
        }
    }

    private static void run(Random random, Trouble worst) {
        LedgerModel model = new LedgerModel(random, 32 << random.nextInt(2));
        int aggregates = List.of(1, 5, 20, 150).get(random.nextInt(4));
        boolean heavy = random.nextBoolean();
        List<String> names = worst == Trouble.CLEAN_RESTARTS
                ? List.of("both", "both", "both", "none")
                : List.of("both", "both", "both", "both", "none", "old", "new");
        for (int step = 0; step < 1_000; step++) {
            String aggregate = "a" + random.nextInt(1 + random.nextInt(aggregates));
            int dice = random.nextInt(200);
            if (dice < 70) {
                model.append(aggregate, names.get(random.nextInt(names.size())), heavy);
            } else if (dice < 140) {
                model.attempt(aggregate, dice < 90);
            } else if (dice < 160) {
                model.read();
            } else if (dice < 180) {
                model.endFollowUp(dice < 175 || worst.compareTo(Trouble.LOST_FOLLOW_UPS) < 0);
            } else {
                disturb(model, random, worst);
            }
        }
        model.drain();
        IntStream.range(0, MOST_STUCK).forEach(i -> model.stick("a" + i, false));
        model.drain();
    }

    private static void disturb(LedgerModel model, Random random, Trouble worst) {
        switch (random.nextInt(12)) {
            case 0 -> model.pause();
            case 1 -> model.handOver();
            case 2 -> model.repeatSpoilt();
            case 3, 4 -> model.save();
            case 5, 6, 7 -> model.shed();
            case 8 -> {
                if (worst == Trouble.CRASHES) {
                    model.crash();
                }
            }
            default -> model.stick("a" + random.nextInt(MOST_STUCK), random.nextBoolean());
        }
    }
}
