/** The storage ports, on the heap. */
@NullMarked
package io.domainbus.todo.adapter.memory;

import org.jspecify.annotations.NullMarked;
