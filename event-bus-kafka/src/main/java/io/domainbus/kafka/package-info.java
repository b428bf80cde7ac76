/**
 * Events across machines: {@link io.domainbus.kafka.KafkaEvents} writes them to a topic, and feeds a bus from it.
 *
 * <p>Events leave through {@code send} and arrive through {@code feed}. Both reach Kafka through {@code client}, and
 * {@code format} says how an event looks there. This package is the public face of them all, and none of them knows it.
 */
@NullMarked
package io.domainbus.kafka;

import org.jspecify.annotations.NullMarked;
