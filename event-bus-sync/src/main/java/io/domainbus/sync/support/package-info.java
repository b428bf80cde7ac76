/** Timers, a serial executor, and other small tools. It knows only the api. Not exported. */
@NullMarked
package io.domainbus.sync.support;

import org.jspecify.annotations.NullMarked;
