package io.domainbus.spi;

import io.domainbus.EventSink;
import java.util.concurrent.CompletionStage;

/** A sink that takes a stored event as it is, with its bytes and headers, and so needs no code that can decode it. */
public interface EnvelopeSink extends EventSink {
    /** As {@link #publishAndSettle}, for one event. */
    CompletionStage<Void> forward(Envelope envelope);
}
