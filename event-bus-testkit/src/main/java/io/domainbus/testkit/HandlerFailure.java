package io.domainbus.testkit;

import io.domainbus.DomainEvent;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;

/** One failed attempt of a subscription's handler, with the very error that it threw. */
public record HandlerFailure(String subscription, DomainEvent event, Throwable error) {
    @Override
    public String toString() {
        return "'%s' failed on %s with %s"
                .formatted(Text.line(subscription), EventNames.describe(event), Failures.summary(error));
    }
}
