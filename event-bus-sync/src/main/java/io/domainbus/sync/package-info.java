/** Mirrors a backend's entities into a local store. Start at {@link io.domainbus.sync.SyncEngine}. */
@NullMarked
package io.domainbus.sync;

import org.jspecify.annotations.NullMarked;
