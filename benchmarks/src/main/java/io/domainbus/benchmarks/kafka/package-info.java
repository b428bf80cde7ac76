/** The Kafka feed and publisher, beside the plain Kafka clients. */
@NullMarked
package io.domainbus.benchmarks.kafka;

import org.jspecify.annotations.NullMarked;
