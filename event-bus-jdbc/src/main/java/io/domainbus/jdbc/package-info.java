/**
 * The transactional outbox and the durable stores. Start at {@link io.domainbus.jdbc.JdbcStores}.
 *
 * <p>An event is written to the outbox in its transaction ({@code tx}), and moved to the {@code log} once that has committed.
 * A {@code relay} feeds each subscription from there, and what fails is kept by {@code deadletter}. This package is the public
 * face of them all, and none of them knows it.
 */
@NullMarked
package io.domainbus.jdbc;

import org.jspecify.annotations.NullMarked;
