/** Dead letters in a table, and the claims and timing of their redrives. It knows {@code log} and {@code tx}. */
@NullMarked
package io.domainbus.jdbc.deadletter;

import org.jspecify.annotations.NullMarked;
