/** Times contenders against each other in fresh JVMs, checks what they delivered, and reports. */
@NullMarked
package io.domainbus.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
