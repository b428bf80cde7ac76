/** A sync's checkpoints, rows and unsettled events in the database. It knows {@code tx} and the sync module. Not exported. */
@NullMarked
package io.domainbus.jdbc.sync;

import org.jspecify.annotations.NullMarked;
