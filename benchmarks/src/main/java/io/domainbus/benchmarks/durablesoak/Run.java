package io.domainbus.benchmarks.durablesoak;

import static java.util.Objects.requireNonNull;

import io.domainbus.benchmarks.durablesoak.audit.Audit;
import io.domainbus.benchmarks.durablesoak.servers.Server;
import io.domainbus.localkafka.LocalKafka;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Inflicts faults on a running service, and then lets it drain. */
record Run(Server server, @Nullable LocalKafka kafka, Fleet fleet, Audit audit, Operator operator, Report report) {
    private static final int SECONDS_BETWEEN_ROUNDS = 5;

    /** The faults are spread evenly over the length. On a slow machine the run takes longer, and leaves none out. */
    @SuppressWarnings("FutureReturnValueIgnored") // a round reports its own failure
    void go(List<Fault> faults, Duration length, Duration patience) throws IOException, InterruptedException {
        ScheduledExecutorService rounds = Executors.newSingleThreadScheduledExecutor();
        rounds.scheduleWithFixedDelay(operator::makeRound, 1, SECONDS_BETWEEN_ROUNDS, TimeUnit.SECONDS);
        try {
            long start = System.nanoTime();
            long gap = length.toNanos() / (faults.size() + 1);
            for (int done = 0; done < faults.size(); done++) {
                TimeUnit.NANOSECONDS.sleep(start + (done + 1) * gap - System.nanoTime());
                report.say(faults.get(done) + " begins");
                report.say(faults.get(done) + " is done: " + inflict(faults.get(done)));
            }
            TimeUnit.NANOSECONDS.sleep(gap);
        } finally {
            rounds.shutdown();
        }
        if (!rounds.awaitTermination(patience.toSeconds(), TimeUnit.SECONDS)) {
            throw new IOException("The audit is stuck");
        }
        fleet.rest();
        operator.awaitDrained(patience);
        fleet.stop();
        operator.conclude(length);
    }

    private String inflict(Fault fault) throws IOException, InterruptedException {
        return switch (fault) {
            case KILL -> fleet.kill();
            case DEPLOY -> fleet.deploy();
            case FREEZE -> fleet.freeze();
            case SILENCE -> fleet.silence();
            case RESTART -> {
                server.restart();
                yield "The database";
            }
            case FAIL_OVER -> {
                audit.failOverAt(Long.MAX_VALUE);
                server.failOver();
                audit.failOverAt(System.currentTimeMillis());
                yield "The database";
            }
            case BROKER_RESTART -> {
                requireNonNull(kafka).stop();
                kafka.resume();
                yield "The broker";
            }
        };
    }
}
