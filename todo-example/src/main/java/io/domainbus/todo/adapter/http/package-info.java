/** The HTTP API and the page, on Vert.x Web. */
@NullMarked
package io.domainbus.todo.adapter.http;

import org.jspecify.annotations.NullMarked;
