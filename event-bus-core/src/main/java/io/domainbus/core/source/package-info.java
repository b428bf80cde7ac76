/**
 * Feeds a subscription from durable sources, such as the outbox's log and Kafka. {@link io.domainbus.core.source.Intake} is the
 * way in.
 *
 * <p>A source reads and saves; everything between is here, once for all of them. A {@code Window} lends a stream's events to
 * the subscription, and its {@code Ledger} knows which of them are unfinished. This package knows {@code dispatch}, whose lock
 * may be held when a window's is taken, and never the other way round.
 */
@NullMarked
package io.domainbus.core.source;

import org.jspecify.annotations.NullMarked;
