/**
 * The way in: {@link io.domainbus.kafka.feed.Pollers} gives each subscription a {@code Seat}, and a thread that runs its
 * {@code Poller}. That finds out where it {@code Starts}, and joins its group as a {@code Member}, which offers each
 * {@code Partition} to the bus and {@code Commits} the progress and its {@code Skips} as a {@code Bookmark}.
 * The {@code Keeper} looks after the groups of absent subscriptions. It knows {@code client} and {@code format}.
 */
@NullMarked
package io.domainbus.kafka.feed;

import org.jspecify.annotations.NullMarked;
