/** Tests of code that publishes or handles events, with no threads and no waiting. Start at {@link TestEventBus}. */
@NullMarked
package io.domainbus.testkit;

import org.jspecify.annotations.NullMarked;
