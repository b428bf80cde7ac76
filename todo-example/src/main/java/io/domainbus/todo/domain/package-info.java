/** The rules of a todo, and its events. Of Domainbus it knows only what makes a record an event. */
@NullMarked
package io.domainbus.todo.domain;

import org.jspecify.annotations.NullMarked;
