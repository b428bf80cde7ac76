package io.domainbus;

/**
 * Stands in for a stored event that cannot be decoded. No handler sees it. It becomes a dead letter of every subscription
 * that may take it, and so holds back its own aggregate alone. A durable queue keeps its bytes and decodes them on each
 * read; an instance that finds it decodable redrives it.
 */
public record UndecodableEvent(EncodedEvent encoded, String reason) implements DomainEvent {
    @Override
    public EventMetadata metadata() {
        return encoded.metadata();
    }
}
