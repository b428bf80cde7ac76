/**
 * The dispatch engine. {@link io.domainbus.vertx.VertxEventBus} is the way in.
 *
 * <p>An event goes one way: {@code Publisher} checks it and runs its inline handlers; {@code Admission} appends it to
 * the {@code Buffer} of each subscription on its {@code Route}; that subscription's {@code Dispatcher} takes it from the
 * {@code Inbox} to its aggregate's {@code Lane} and calls the handler; {@code Retrying} and {@code DeadLettering} deal
 * with a failure.
 *
 * <p>There are two kinds of lock, never held together: the bus's admission lock, and each subscription's {@code Lanes}.
 * No handler, observer, store or continuation runs under either.
 */
@NullMarked
package io.domainbus.vertx;

import org.jspecify.annotations.NullMarked;
