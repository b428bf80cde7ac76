package io.domainbus.kafka.send;

import io.domainbus.BusClosedException;
import io.domainbus.kafka.client.Topic;
import io.domainbus.kafka.send.Call.Run;
import io.domainbus.support.CleanThreads;
import io.domainbus.support.Failures;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The publisher's thread. It owns the producer, whose {@code send} may block, and completes the callers' stages, so that
 * no continuation runs on the producer's network thread. It ends when the queue is closed and empty.
 */
public final class Sender {
    private static final Logger LOG = LoggerFactory.getLogger("io.domainbus.kafka.KafkaPublisher");

    private final Topic topic;
    private final SendQueue queue;
    private final Thread thread;
    /** Null from when one has broken until the next is needed. Others read it only to abort it. */
    private volatile @Nullable Producer<String, byte[]> producer;

    private volatile boolean aborted;

    public Sender(Topic topic) {
        this.topic = topic;
        queue = new SendQueue(topic.toString(), System::nanoTime);
        producer = topic.newProducer();
        thread = new CleanThreads().newThread("domainbus-kafka-publisher-" + topic.name(), this::run);
        thread.setDaemon(true); // as the producer's own thread is
        thread.start();
    }

    public void submit(Call call) {
        if (!queue.add(call)) {
            call.announce();
        }
    }

    public boolean isCurrentThread() {
        return thread.equals(Thread.currentThread());
    }

    /** Lets the calls that were taken finish, and fails those that have not by the end of the grace. */
    public void close(Duration grace) {
        queue.close();
        if (isCurrentThread()) {
            return;
        }
        try {
            thread.join(grace.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        aborted = true;
        dropProducer();
    }

    private void run() {
        while (awaitWork()) {
            try {
                step();
            } catch (Throwable failure) {
                log(failure);
            }
            Thread.interrupted(); // a continuation's interrupt must not fail another caller's send
        }
        dropProducer();
    }

    private void step() {
        Run run = queue.pollReady();
        if (run != null) {
            send(run);
        }
        for (Call call = queue.pollEnded(); call != null; call = queue.pollEnded()) {
            call.announce();
        }
    }

    private void log(Throwable failure) {
        try {
            LOG.error("The publisher of {} failed, and goes on: {}", topic, Failures.stackTrace(failure));
        } catch (Throwable heapIsStillFull) {
            // The thread must outlive this too.
        }
    }

    private boolean awaitWork() {
        try {
            return queue.awaitWork();
        } catch (InterruptedException stray) {
            return true;
        }
    }

    private void send(Run run) {
        AtomicBoolean reported = new AtomicBoolean(); // a send that throws may call back as well
        Callback outcome = (stored, failure) -> {
            if (!reported.getAndSet(true)) {
                report(run, failure);
            }
        };
        try {
            var unused = producer().send(run.nextRecord(), outcome);
        } catch (RuntimeException | Error broken) {
            outcome.onCompletion(null, broken instanceof Exception failure ? failure : new KafkaException(broken));
            // A producer stays broken after some errors, such as a failed login, even when their cause is gone.
            dropProducer();
        }
    }

    private void report(Run run, @Nullable Exception failure) {
        if (failure == null) {
            queue.stored(run);
            return;
        }
        queue.failed(run, failure);
        if (isCurrentThread() && !(failure instanceof RecordTooLargeException)) {
            queue.failReady(failure); // send itself gave up on the broker, and would wait as long for each of them
        }
    }

    private Producer<String, byte[]> producer() {
        if (aborted) {
            throw new BusClosedException("The publisher closed first");
        }
        Producer<String, byte[]> current = producer;
        if (current == null) {
            current = topic.newProducer();
            producer = current;
        }
        return current;
    }

    /** Fails the records that the producer still has. */
    private void dropProducer() {
        Producer<String, byte[]> current = producer;
        producer = null;
        if (current != null) {
            current.close(Duration.ZERO);
        }
    }
}
