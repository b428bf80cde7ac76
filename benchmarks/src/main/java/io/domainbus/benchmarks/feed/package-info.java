/** A real change feed: its reader, the tree that it describes, and its replay through the bus. */
@NullMarked
package io.domainbus.benchmarks.feed;

import org.jspecify.annotations.NullMarked;
