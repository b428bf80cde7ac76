/** Events across machines: {@link io.domainbus.kafka.KafkaEvents} writes them to a topic, and feeds a bus from it. */
@NullMarked
package io.domainbus.kafka;

import org.jspecify.annotations.NullMarked;
