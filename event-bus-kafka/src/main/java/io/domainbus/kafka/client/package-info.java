/**
 * Kafka's own clients, set up so that the guarantees hold. A {@link io.domainbus.kafka.client.Topic} makes them.
 * It knows {@code format}.
 */
@NullMarked
package io.domainbus.kafka.client;

import org.jspecify.annotations.NullMarked;
