/** The console's builder, its own server, and the handler that other servers mount, with the checks that guard it. */
@NullMarked
package io.domainbus.console;

import org.jspecify.annotations.NullMarked;
