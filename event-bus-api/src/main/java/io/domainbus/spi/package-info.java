/** What only adapters need. */
@NullMarked
package io.domainbus.spi;

import org.jspecify.annotations.NullMarked;
