/** A Kafka broker for the tests and the benchmarks. */
@NullMarked
package io.domainbus.localkafka;

import org.jspecify.annotations.NullMarked;
