/** Every other path that users call, each beside a peer or a floor. */
@NullMarked
package io.domainbus.benchmarks.wide;

import org.jspecify.annotations.NullMarked;
