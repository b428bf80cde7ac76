/**
 * Mirrors a backend's entities into a local store. Start at {@link io.domainbus.sync.SyncEngine}.
 *
 * <p>This package has both the way in and the types that applications speak in. Whatever is called by the first and uses the
 * second must stand here too, since a package of its own would form a cycle with this one. That code has three parts, each of
 * which knows only those before it:
 *
 * <ol>
 *   <li>Writing. The {@code Ledger} takes each {@code Step}, has {@code Merge} decide by {@code Precedence} which rows are
 *       taken, and commits them.
 *   <li>Reading. A strategy becomes a {@code Plan} of {@code Role}s and {@code Listing}s, whose readers make the steps.
 *       {@code DirectionalPlans}, {@code ListThenWatch}, {@code UpdatedSince} and {@code CustomPlans} make the plans, from
 *       {@code PagedFeed}, {@code LiveFeed} and {@code Walk}. {@code Recheck}, {@code Repair} and {@code Reconciliation} add to them.
 *   <li>Running. A collection's {@code Host} has a {@code Replica} for each partition, which runs the plan as its {@code Sources}.
 *       What they read queues for the ledger as {@code Arrival}s. {@code Reporter} and {@code Checkup} tell of trouble, and
 *       applications hold {@code Handles} and {@code Partitions}.
 * </ol>
 *
 * <p>What needs none of this package's types is in the packages below it.
 */
@NullMarked
package io.domainbus.sync;

import org.jspecify.annotations.NullMarked;
