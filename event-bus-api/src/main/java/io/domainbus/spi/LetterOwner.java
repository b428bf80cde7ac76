package io.domainbus.spi;

import io.domainbus.DeadLetters;
import io.domainbus.EventBus;
import io.domainbus.Subscription;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** What a console needs of a {@link Subscription} beyond that interface. */
public interface LetterOwner {

    /** Returns where its letters are. That is {@link EventBus#deadLetters()}, unless it keeps them to itself. */
    DeadLetters deadLetters();

    /** Says when this instance next redrives an aggregate. A {@link DurableDeadLetterQueue} keeps such times itself. */
    CompletionStage<Optional<Instant>> nextRedrive(String aggregateId);
}
