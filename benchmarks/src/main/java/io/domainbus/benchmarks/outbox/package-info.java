/** The transactional outbox: beside its peers under load, from commit to handler, and with a backlog. */
@NullMarked
package io.domainbus.benchmarks.outbox;

import org.jspecify.annotations.NullMarked;
