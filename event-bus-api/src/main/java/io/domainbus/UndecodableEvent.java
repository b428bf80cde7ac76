package io.domainbus;

/**
 * Stands in for a stored event that cannot be decoded. No handler sees it. Since its type is unknown, it becomes a dead
 * letter of every subscription, and so holds back its own aggregate alone. A durable queue keeps its bytes and decodes
 * them on each read; a subscription that starts and finds it decodable redrives it at once.
 */
public record UndecodableEvent(EncodedEvent encoded, String reason) implements DomainEvent {
    @Override
    public EventMetadata metadata() {
        return encoded.metadata();
    }
}
