/** Stored backlogs of awkward shapes, each in two sizes. */
@NullMarked
package io.domainbus.benchmarks.durable;

import org.jspecify.annotations.NullMarked;
