/** Takes an event from Spring's transaction to the outbox or the bus. It knows no other folder. */
@NullMarked
package io.domainbus.spring.publish;

import org.jspecify.annotations.NullMarked;
