/** Turns an object's {@code @Subscribe} methods into one handler. It knows the api and {@code support}. */
@NullMarked
package io.domainbus.core.annotation;

import org.jspecify.annotations.NullMarked;
