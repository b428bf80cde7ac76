/** What differs between databases, as a file of SQL for each. It knows nothing else of the stores. */
@NullMarked
package io.domainbus.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
