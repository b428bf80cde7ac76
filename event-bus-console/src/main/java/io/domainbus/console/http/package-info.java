/** The little of HTTP and JSON that the console needs. It knows nothing of a bus. */
@NullMarked
package io.domainbus.console.http;

import org.jspecify.annotations.NullMarked;
