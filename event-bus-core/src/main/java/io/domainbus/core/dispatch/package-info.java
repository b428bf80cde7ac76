/**
 * What one subscription does with its events. {@link io.domainbus.core.dispatch.Dispatcher} is the way in.
 *
 * <p>An event is appended to the {@code Buffer}. The {@code Crew}'s workers take it from there to its aggregate's lane
 * in {@code Lanes}, begin one of the {@code Attempts}, and have the {@code Invoker} call the handler. {@code Retries}
 * judges a failure. {@code LaneState} says what a lane does next, and when that is to store a letter, the lane is lent
 * to the {@link io.domainbus.core.dispatch.Letters}.
 *
 * <p>The lanes draw on the {@code Supply}, which has the buffer's events and a source's stored ones. {@code Accounts} books
 * each delivery's start and end, and {@code Withdrawals} takes out those that are not to start.
 *
 * <p>One {@code Guard} locks it all, and no handler, observer, store or continuation runs under that. This package knows
 * the api and {@code support}. It reaches publishers only through {@code Buffer.Listener}, and dead letters only through
 * {@code Letters}.
 */
@NullMarked
package io.domainbus.core.dispatch;

import org.jspecify.annotations.NullMarked;
