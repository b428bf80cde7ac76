/**
 * Soaks the durable path. A {@code Fleet} of processes runs the {@code service} on throw-away {@code servers}, while a
 * {@code Run} inflicts {@code Fault}s on both and the {@code audit} checks what the handlers have done.
 */
@NullMarked
package io.domainbus.benchmarks.durablesoak;

import org.jspecify.annotations.NullMarked;
