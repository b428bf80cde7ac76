package io.domainbus.spring.subscribe;

import io.domainbus.OnceRunner;
import org.springframework.transaction.interceptor.TransactionAttribute;

/** Serves {@code once = true}. */
@FunctionalInterface
public interface OnceRunners {
    /** Returns a runner for a subscriber that wants this kind of transaction. */
    OnceRunner under(TransactionAttribute transaction);
}
