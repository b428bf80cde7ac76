/** Checks the journal of the service against what it has committed, and that its tables stay flat. */
@NullMarked
package io.domainbus.benchmarks.durablesoak.audit;

import org.jspecify.annotations.NullMarked;
