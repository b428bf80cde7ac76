/** A read-only replica of another instance. */
@NullMarked
package io.domainbus.todo.adapter.mirror;

import org.jspecify.annotations.NullMarked;
