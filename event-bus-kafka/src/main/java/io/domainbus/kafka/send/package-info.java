/**
 * The way out: a {@link io.domainbus.kafka.send.Sender} takes calls, and sends each aggregate's records one by one.
 * It knows {@code client}.
 */
@NullMarked
package io.domainbus.kafka.send;

import org.jspecify.annotations.NullMarked;
