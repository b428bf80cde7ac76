/**
 * The engine on Vert.x's event loops, workers and timers. {@link io.domainbus.vertx.VertxEventBus} is the way in. It calls
 * only the public methods that Vert.x 4.5 and 5 have in common.
 */
@NullMarked
package io.domainbus.vertx;

import org.jspecify.annotations.NullMarked;
