/** The notification service. */
@NullMarked
package io.domainbus.todo.adapter.notification;

import org.jspecify.annotations.NullMarked;
