package io.domainbus.jdbc.log;

import io.domainbus.Health;
import java.util.Optional;

/**
 * How far a subscription has come, and who runs it.
 *
 * @param holder empty unless that instance's lease is running
 */
public record Standing(SubscriptionRow row, Health.Lag lag, Optional<String> holder) {}
