/** The storage ports, on SQLite or PostgreSQL. */
@NullMarked
package io.domainbus.todo.adapter.jdbc;

import org.jspecify.annotations.NullMarked;
