/** Use cases, event handlers, and the ports through which they reach the world. */
@NullMarked
package io.domainbus.todo.application;

import org.jspecify.annotations.NullMarked;
