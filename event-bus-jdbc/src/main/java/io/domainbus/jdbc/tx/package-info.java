/** Connections, transactions, statements and the schema, and the threads that work in the background. It knows {@code dialect}. */
@NullMarked
package io.domainbus.jdbc.tx;

import org.jspecify.annotations.NullMarked;
