/**
 * Gives committed events to the bus, and says when the store may forget them and when a sync has caught up. It knows the
 * api and {@code support}. Not exported.
 */
@NullMarked
package io.domainbus.sync.handover;

import org.jspecify.annotations.NullMarked;
