/**
 * The engine, put together. {@link io.domainbus.core.JdkEventBus} is the way in, and an adapter extends
 * {@link io.domainbus.core.EngineBus} to give it other threads.
 *
 * <p>An event goes through the packages below this one: {@code publish} takes it to each subscription's buffer,
 * {@code dispatch} from there to the handler and through its retries, and {@code deadletter} into the dead-letter queue
 * and back. {@code source} brings it from the outbox or Kafka, and {@code health} says how all that goes.
 * This package knows them all, and holds only what opens and closes them.
 */
@NullMarked
package io.domainbus.core;

import org.jspecify.annotations.NullMarked;
