package io.domainbus.benchmarks.soak;

import io.domainbus.benchmarks.harness.BusLog;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One bus lives through the whole run, where a leak can add up. Beside it, short-lived ones start and close. */
@Command(
        name = "soak",
        description = "Runs the bus's features together under random faults; fails if an event is lost, duplicated or"
                + " reordered, or if heap or threads grow.")
public final class Soak implements Callable<Integer> {
    private static final int SAMPLES = 60;

    @Option(names = "--seconds", paramLabel = "N", description = "How long to run. Default: 60.")
    int seconds = 60;

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the calls and the faults. Default: a new one.")
    long seed = new SplittableRandom().nextInt(Integer.MAX_VALUE);

    @Option(names = "--deliveries", paramLabel = "N", description = "Fail if fewer were handled. Default: 1.")
    long deliveries = 1;

    @Option(
            names = "--patience",
            paramLabel = "SECONDS",
            description = "How long a wait may last before the bus counts as stuck. Default: 30.")
    int patience = 30;

    public Soak() {}

    @Override
    public Integer call() throws InterruptedException {
        Findings findings = run();
        for (Count count : Count.values()) {
            print("%,15d %s", findings.total(count), count.label());
        }
        findings.violations().forEach(System.err::println);
        print("%s: %,d deliveries, seed %d", findings.isClean() ? "Passed" : "FAILED", findings.deliveries(), seed);
        return findings.isClean() ? 0 : 1;
    }

    Findings run() throws InterruptedException {
        Duration length = Duration.ofSeconds(Checks.atLeast(1, seconds, "--seconds"));
        Findings findings = new Findings(Duration.ofSeconds(Checks.atLeast(1, patience, "--patience")));
        BusLog.discard();
        print("Soaking for %d s with seed %d", seconds, seed);
        SplittableRandom random = new SplittableRandom(seed);
        Footprint footprint = new Footprint();
        long start = System.nanoTime();
        Life lasting = new Life(
                new Life.Plan("lasting", 4_096, Duration.ofMillis(50), false),
                random,
                UnaryOperator.identity(),
                findings);
        Duration elapsed = Duration.ZERO;
        Duration nextSample = Duration.ZERO;
        for (int number = 1; elapsed.compareTo(length) < 0 && findings.isClean(); number++) {
            liveBriefly(number, random.split(), findings);
            elapsed = Duration.ofNanos(System.nanoTime() - start);
            if (elapsed.compareTo(nextSample) >= 0) {
                nextSample = elapsed.plus(length.dividedBy(SAMPLES));
                Footprint.Sample sample = Footprint.Sample.take();
                footprint.add(sample);
                print("%5d s %,15d deliveries, %s", elapsed.toSeconds(), findings.deliveries(), sample);
            }
        }
        lasting.closeInFlight(Duration.ZERO);
        print("%s", footprint.trend());
        footprint.growth().ifPresent(findings::violation);
        findings.expectNo(footprint::threadLeft);
        if (findings.isClean() && findings.deliveries() < deliveries) {
            findings.violation("Too slow: fewer than " + deliveries + " deliveries");
        }
        return findings;
    }

    private void liveBriefly(int number, SplittableRandom random, Findings findings) throws InterruptedException {
        Life.Plan plan = new Life.Plan(
                "bus" + number,
                1 << (2 * random.nextInt(7)),
                random.nextBoolean() ? findings.patience : Duration.ofMillis(random.nextInt(10)),
                random.nextInt(4) == 0);
        Life life = new Life(plan, random, UnaryOperator.identity(), findings);
        Thread.sleep(random.nextInt(600));
        if (number % 3 == 0) {
            life.drain();
        } else {
            life.closeInFlight(Duration.ofMillis(random.nextInt(3) * 10L));
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
