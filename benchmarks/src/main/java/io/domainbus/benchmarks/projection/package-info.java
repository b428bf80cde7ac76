/** The commonest durable job: a projection into PostgreSQL, beside Axon's streaming processor. */
@NullMarked
package io.domainbus.benchmarks.projection;

import org.jspecify.annotations.NullMarked;
