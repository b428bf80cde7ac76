/** The beans and their properties: composition only. It knows every other folder but {@code actuate} and {@code test}. */
@NullMarked
package io.domainbus.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
