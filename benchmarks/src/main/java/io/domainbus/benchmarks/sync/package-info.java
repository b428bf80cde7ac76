/** The sync engine: its speed beside Spring Batch, how it scales, and a real change feed. */
@NullMarked
package io.domainbus.benchmarks.sync;

import org.jspecify.annotations.NullMarked;
