/** Throw-away databases on loopback, and the proxy through which they are reached. */
@NullMarked
package io.domainbus.benchmarks.durablesoak.servers;

import org.jspecify.annotations.NullMarked;
