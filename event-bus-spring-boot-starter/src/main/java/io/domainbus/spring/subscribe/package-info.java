/** Registers subscriber beans, with their properties and transactions. It knows {@code diagnostics}. */
@NullMarked
package io.domainbus.spring.subscribe;

import org.jspecify.annotations.NullMarked;
