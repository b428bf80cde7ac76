/**
 * Runs the bus's features together under random faults. A {@code Life} is one bus: {@code Source}s publish numbered
 * {@code Step}s to a {@code Topic}, each subscription's {@code Actor} handles them as their {@code Fate} says, and its
 * {@code Ledger} checks what became of every number.
 */
@NullMarked
package io.domainbus.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
