/** The command line and the composition root: the only code that knows every layer. */
@NullMarked
package io.domainbus.todo;

import org.jspecify.annotations.NullMarked;
