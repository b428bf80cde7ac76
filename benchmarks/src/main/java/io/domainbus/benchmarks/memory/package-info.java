/** Delivery within one process: Domainbus and its peers behind one interface, and the workloads that they share. */
@NullMarked
package io.domainbus.benchmarks.memory;

import org.jspecify.annotations.NullMarked;
