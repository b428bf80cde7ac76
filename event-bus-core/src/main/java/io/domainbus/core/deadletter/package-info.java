/**
 * What one subscription does with its dead letters. {@link io.domainbus.core.deadletter.DeadLettering} is the way in.
 *
 * <p>Dispatch lends it one lane at a time. {@code Storing} makes the lane's failed event a letter and parks those behind it.
 * {@code Healing}, or an operator through {@code Requests}, asks for a redrive, and {@code Redriving} then puts the letters
 * back into the lane one by one. They reach the queue through a {@code Shelf}: {@code OwnShelf} remembers every aggregate of a
 * queue that is this process's alone, and {@code SharedShelf} leaves that to a durable one.
 *
 * <p>All of it runs on the subscription's store thread (see {@code Desk}), so it takes no lock and may block on the queue.
 * This package knows {@code dispatch}, which knows it only as {@code Letters}.
 */
@NullMarked
package io.domainbus.core.deadletter;

import org.jspecify.annotations.NullMarked;
