/** The JSON API: what it reads of a bus, and what it does to one. It knows nothing of servers or of who may call. */
@NullMarked
package io.domainbus.console.api;

import org.jspecify.annotations.NullMarked;
