/**
 * One instance's part in feeding the subscriptions. {@link io.domainbus.jdbc.relay.Relay} is the way in.
 *
 * <p>It has three threads, however many subscriptions there are. The {@code Keeper} renews the lease and gives each {@code Seat}
 * its turn at taking, saving and giving up a subscription. The {@code Feeder} fills the log and offers its pages to those
 * that are held. {@code Housekeeping} trims the log. A {@code Survey} tells the bus what is wrong.
 * It knows {@code log} and {@code tx}.
 */
@NullMarked
package io.domainbus.jdbc.relay;

import org.jspecify.annotations.NullMarked;
