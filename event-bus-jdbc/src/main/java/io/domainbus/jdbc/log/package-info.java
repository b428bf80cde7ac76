/** The tables of events and of subscriptions, with no thread of their own. It knows {@code tx}. */
@NullMarked
package io.domainbus.jdbc.log;

import org.jspecify.annotations.NullMarked;
