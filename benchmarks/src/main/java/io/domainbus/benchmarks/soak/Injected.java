package io.domainbus.benchmarks.soak;

/** A fault that the run has made. */
final class Injected extends RuntimeException {
    Injected() {
        super("injected", null, false, false);
    }
}
