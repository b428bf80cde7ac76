/** The ports that applications are written against. Start at {@link io.domainbus.EventBus}. */
@NullMarked
package io.domainbus;

import org.jspecify.annotations.NullMarked;
