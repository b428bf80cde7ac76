package io.domainbus.vertx;

import io.domainbus.DomainEvent;

/** Lets a test make handlers fail without changing them. */
@FunctionalInterface
public interface FaultInjector {
    /** Called on the handler's thread before each attempt. A throw fails the attempt, and the handler is not called. */
    void beforeAttempt(String subscription, DomainEvent event) throws Exception;
}
