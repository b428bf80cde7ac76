package io.domainbus.benchmarks.memory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Records each time that a virtual thread blocks while pinned to its carrier, however briefly. */
final class PinWatch {
    private static final String CONTROL = "pinned on purpose";

    private final Recording recording = new Recording();
    private final Executor virtualThreads;

    PinWatch(Executor virtualThreads) {
        this.virtualThreads = virtualThreads;
        recording.enable("jdk.VirtualThreadPinned").withThreshold(Duration.ZERO).withStackTrace();
        recording.start();
    }

    /** Throws if anything was pinned. One thread is pinned on purpose first, to prove that the recording would show it. */
    void verifyNone() throws IOException {
        CompletableFuture.runAsync(Control::initialize, virtualThreads).join();
        Path file = Files.createTempFile("pins", ".jfr");
        try (recording) {
            recording.dump(file);
            List<RecordedEvent> pins = new ArrayList<>(RecordingFile.readAllEvents(file));
            if (!pins.removeIf(pin -> CONTROL.equals(pin.getThread().getJavaName()))) {
                throw new IllegalStateException("The recording missed a thread that was pinned on purpose");
            }
            if (!pins.isEmpty()) {
                throw new IllegalStateException(
                        "A carrier was pinned " + pins.size() + " times, first: " + pins.get(0));
            }
        } finally {
            Files.delete(file);
        }
    }

    /** Blocking in a class initializer pins the carrier. */
    private static final class Control {
        static {
            Thread.currentThread().setName(CONTROL);
            LockSupport.parkNanos(1_000_000);
        }

        static void initialize() {}
    }
}
