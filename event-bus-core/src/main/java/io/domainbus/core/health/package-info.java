/**
 * Finds out how a bus fares. {@link io.domainbus.core.health.Monitor} is the way in.
 *
 * <p>A {@code Sample} keeps what one source last said, so that a database which hangs holds up no caller. A {@code Chart}
 * follows one subscription or source from look to look. This package knows only {@code support}.
 */
@NullMarked
package io.domainbus.core.health;

import org.jspecify.annotations.NullMarked;
