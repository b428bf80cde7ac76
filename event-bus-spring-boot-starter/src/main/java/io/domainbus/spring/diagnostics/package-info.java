/** Mistakes at start-up, and what to do about them. It knows no other folder. */
@NullMarked
package io.domainbus.spring.diagnostics;

import org.jspecify.annotations.NullMarked;
