package io.domainbus;

/**
 * A subscription's counts of deliveries: {@code accepted = handled + dropped + deadLettered + failed + pending}. All
 * but {@code pending} only grow.
 *
 * @param accepted offered to the subscription; an event from the outbox or Kafka counts when its turn comes, as a redriven
 *     letter does again
 * @param handled succeeded, or skipped as a duplicate
 * @param dropped discarded by the buffer policy, or withdrawn
 * @param deadLettered stored in the dead-letter queue, parked ones included
 * @param failed inline calls whose error went to the publisher
 * @param pending not yet settled; once closed, those left undelivered
 * @param retries attempts that repeated a failed one
 */
public record SubscriptionStats(
        long accepted, long handled, long dropped, long deadLettered, long failed, long pending, long retries) {}
