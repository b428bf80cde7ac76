/**
 * Keeps one source running, whatever it reads. {@link io.domainbus.sync.source.Supervisor} is the way in.
 *
 * <p>The supervisor opens a {@code Reader} as a {@code Run}, which makes its {@code Requests} on the threads of the
 * {@code Backend} and hands each {@code Reading} to an outlet. This package knows the api and {@code support}, and nothing
 * of entities, cursors or stores. Not exported.
 */
@NullMarked
package io.domainbus.sync.source;

import org.jspecify.annotations.NullMarked;
