package io.domainbus.core.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.core.support.Settlement;
import io.domainbus.core.support.Stages;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The redrive and the discards that one aggregate has been asked for.  */
final class Errand {

    record Discard(UUID eventId, CompletableFuture<Void> done) {}

    /** One pass over the aggregate's letters, which all who ask for it meanwhile share. */
    static final class Redrive {
        final CompletableFuture<Void> done = new CompletableFuture<>();

        /** Completes as soon as a letter has been handled. */
        final CompletableFuture<Void> progressed = new CompletableFuture<>();

        /** The letters that have been read ahead. */
        final Deque<DeadLetter> page = new ArrayDeque<>(0);

        /** Whether nobody but {@link Healing} has asked for it. */
        boolean automatic = true;

        /** The position of the letter that it removed last. */
        long removed = -1;

        /** Ends when the latest letter and its follow-ups have settled, if the queue is durable. */
        @Nullable
        Settlement finished;

        /** A letter that has been handled, and stays in the queue until its follow-ups have settled. */
        @Nullable
        DeadLetter handled;
    }

    final Deque<Discard> discards = new ArrayDeque<>(0);

    @Nullable
    Redrive redrive;

    /** Starts a redrive, or joins the one under way. */
    Redrive redrive(boolean automatic) {
        if (redrive == null) {
            redrive = new Redrive();
        }
        if (redrive.automatic && !automatic) {
            redrive.automatic = false;
            redrive.page.clear(); // it may have left letters out
        }
        return redrive;
    }

    boolean isDone() {
        return redrive == null && discards.isEmpty();
    }

    boolean awaitsFollowUps() {
        return redrive != null && redrive.handled != null;
    }

    boolean discards(DeadLetter letter) {
        return discards.stream()
                .anyMatch(each -> each.eventId.equals(letter.event().eventId()));
    }

    void forgetPage() {
        if (redrive != null) {
            redrive.page.clear();
        }
    }

    void endRedrive(@Nullable Throwable error) {
        Redrive ended = redrive;
        redrive = null;
        if (ended != null) {
            Stages.end(ended.done, error);
        }
    }
}
