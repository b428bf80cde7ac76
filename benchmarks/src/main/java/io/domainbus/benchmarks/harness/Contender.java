package io.domainbus.benchmarks.harness;

import java.util.concurrent.Callable;

/**
 * One way of doing a workload.
 *
 * @param name unique within the workload, and without a comma
 * @param role what its figure is used for
 * @param setUp called only in the JVM that measures this contender
 */
public record Contender(String name, Role role, Callable<Trial> setUp) {
    /** Domainbus is compared with the best peer, or with the floor where it has no peer. */
    public enum Role {
        OURS,
        VARIANT,
        PEER,
        FLOOR
    }

    public static Contender domainbus(Callable<Trial> setUp) {
        return new Contender("Domainbus", Role.OURS, setUp);
    }

    /** The same engine on its other adapter. */
    public static Contender onJdk(Callable<Trial> setUp) {
        return new Contender("JdkEventBus", Role.VARIANT, setUp);
    }

    public static Contender peer(String name, Callable<Trial> setUp) {
        return new Contender(name, Role.PEER, setUp);
    }

    /** The same work without the feature that is being timed. */
    public static Contender floor(String name, Callable<Trial> setUp) {
        return new Contender(name, Role.FLOOR, setUp);
    }
}
