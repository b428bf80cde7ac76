package io.domainbus.contract;

import io.domainbus.BufferPolicy;
import io.domainbus.ContextPropagator;
import io.domainbus.DeadLetterQueue;
import io.domainbus.HandlerInterceptor;
import io.domainbus.HeaderPropagator;
import io.domainbus.RetryPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The settings that a test wants of its bus. What it leaves unset stays at the adapter's default. */
public final class BusSettings {
    BufferPolicy buffer;
    RetryPolicy retry;
    DeadLetterQueue deadLetters;
    Duration publishTimeout;
    final List<ContextPropagator> propagators = new ArrayList<>();
    final List<HeaderPropagator> headers = new ArrayList<>();
    final List<HandlerInterceptor> interceptors = new ArrayList<>();

    /** Hands each setting that is set to the matching method of a builder. */
    public void applyTo(
            Consumer<BufferPolicy> setBuffer,
            Consumer<RetryPolicy> setRetry,
            Consumer<DeadLetterQueue> setDeadLetters,
            Consumer<Duration> setPublishTimeout,
            Consumer<ContextPropagator> addPropagator,
            Consumer<HeaderPropagator> addHeaders,
            Consumer<HandlerInterceptor> addInterceptor) {
        Optional.ofNullable(buffer).ifPresent(setBuffer);
        Optional.ofNullable(retry).ifPresent(setRetry);
        Optional.ofNullable(deadLetters).ifPresent(setDeadLetters);
        Optional.ofNullable(publishTimeout).ifPresent(setPublishTimeout);
        propagators.forEach(addPropagator);
        headers.forEach(addHeaders);
        interceptors.forEach(addInterceptor);
    }
}
