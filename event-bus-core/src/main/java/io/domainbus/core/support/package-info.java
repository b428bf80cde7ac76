/** The JDK's threads and time, and what several parts of the engine share. It knows only the api. */
@NullMarked
package io.domainbus.core.support;

import org.jspecify.annotations.NullMarked;
