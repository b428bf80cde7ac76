package io.domainbus.core.dispatch;

import io.domainbus.BusClosedException;
import io.domainbus.BusScheduler;
import io.domainbus.HandlerInterceptor;
import io.domainbus.RetryPolicy;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.support.Environment;
import io.domainbus.core.support.EventLog;
import io.domainbus.core.support.Handler;
import io.domainbus.core.support.Observers;
import io.domainbus.core.support.Propagation;
import java.util.List;

/**
 * What a subscription is made of.
 *
 * @param options the options in effect, with the name
 * @param log the subscription's own
 */
public record Setup(
        SubscriptionOptions options,
        Handler handler,
        List<HandlerInterceptor> interceptors,
        Propagation propagation,
        Environment environment,
        EventLog log) {

    public String name() {
        return options.name().orElseThrow();
    }

    public RetryPolicy retry() {
        return options.retry().orElse(RetryPolicy.none());
    }

    public BusScheduler scheduler() {
        return environment.scheduler();
    }

    public Observers observers() {
        return environment.observers();
    }

    public BusClosedException closedException() {
        return new BusClosedException(log + " is closed");
    }

    boolean runsOnLoop() {
        return handler.kind() == Handler.Kind.ASYNC;
    }
}
