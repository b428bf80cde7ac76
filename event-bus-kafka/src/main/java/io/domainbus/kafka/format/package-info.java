/**
 * An event as a Kafka record, by the rules of CloudEvents. {@link io.domainbus.kafka.format.RecordFormat} is the way in.
 * It knows no other part.
 */
@NullMarked
package io.domainbus.kafka.format;

import org.jspecify.annotations.NullMarked;
