/** Starts and stops delivery with the context. It knows the root package and {@code publish}. */
@NullMarked
package io.domainbus.spring.lifecycle;

import org.jspecify.annotations.NullMarked;
