package io.domainbus.benchmarks.wide;

import io.domainbus.benchmarks.harness.Trial;
import java.util.concurrent.Callable;

/** Repeats a lap that makes a fixed number of calls, and says how many of them gave the right result. */
final class CountingTrial implements Trial {
    private final int callsPerLap;
    private final Callable<Integer> lap;
    private long wrong;

    CountingTrial(int callsPerLap, Callable<Integer> lap) {
        this.callsPerLap = callsPerLap;
        this.lap = lap;
    }

    @Override
    public long run(int laps) throws Exception {
        for (int i = 0; i < laps; i++) {
            wrong += Math.abs(callsPerLap - lap.call());
        }
        return (long) laps * callsPerLap;
    }

    @Override
    public void verify() {
        if (wrong > 0) {
            throw new IllegalStateException(wrong + " calls gave a wrong result");
        }
    }
}
