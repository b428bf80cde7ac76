/** The command line of the benchmarks. */
@NullMarked
package io.domainbus.benchmarks;

import org.jspecify.annotations.NullMarked;
