/** What adapters need of a bus, such as the outbox relay and the Kafka feed. Applications have no use for it. */
@NullMarked
package io.domainbus.spi;

import org.jspecify.annotations.NullMarked;
