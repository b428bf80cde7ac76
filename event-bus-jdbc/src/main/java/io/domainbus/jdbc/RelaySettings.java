package io.domainbus.jdbc;

import java.time.Duration;

/** What {@link JdbcStores.Builder} says about relays. */
record RelaySettings(Duration pollInterval, int maxInFlight, Duration leaseLength) {}
