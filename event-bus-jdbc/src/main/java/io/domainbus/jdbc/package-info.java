/**
 * The transactional outbox and the durable stores, on SQLite and PostgreSQL. Start at {@link
 * io.domainbus.jdbc.JdbcStores}.
 */
@NullMarked
package io.domainbus.jdbc;

import org.jspecify.annotations.NullMarked;
