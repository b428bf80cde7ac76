package io.domainbus.core.publish;

import io.domainbus.BusScheduler;
import io.domainbus.DomainEvent;
import io.domainbus.core.dispatch.Attempt;
import io.domainbus.core.dispatch.Buffer;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.dispatch.SharedThreads;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out whether a call is a handler's, which matters when it finds no room or the bus is draining.
 *
 * <p>On a handler's own thread that is known. But an async handler also publishes from continuations, on threads that the
 * bus has never seen. So while an async attempt is open, an event that names that attempt's event as its cause is the
 * handler's, and any other call is judged by three signs of an outside publisher:
 *
 * <ul>
 *   <li>its thread has published from outside before;
 *   <li>its type of event has been published from outside before;
 *   <li>it is made neither in a stage's continuation nor on an event loop.
 * </ul>
 *
 * <p>Naming any other cause is one more. With one sign or none a call is a handler's, though outside continuations only so
 * often for each attempt. With two it is once for each attempt, if it is for that attempt's aggregate. In a task of
 * {@code runAsync} or during a drain, two count as one for a type that outsiders do not publish. The first two signs
 * are learnt from calls that are made while no async attempt is open. An outsider that is taken for a handler overfills
 * the buffer up to the reserve, while the opposite mistake could deadlock.
 */
final class Origins {
    /** For types that outsiders publish too, so that a mistake leaves most of the reserve to true follow-ups. */
    private static final int DOUBTFUL_RESERVE = Buffer.RESERVE / 10;

    /** An outsider's loop soon uses these up, and is then made to wait, and so known. */
    private static final int PLAIN_CALLS_PER_ATTEMPT = 16;

    private final BusScheduler scheduler;
    private final SharedThreads threads;
    private final Supplier<Routes> routes;
    private final BooleanSupplier isDraining;
    private final ThreadLocal<Boolean> outsideThread = ThreadLocal.withInitial(() -> false);
    private final Set<Class<?>> outsideTypes = ConcurrentHashMap.newKeySet();

    Origins(BusScheduler scheduler, SharedThreads threads, Supplier<Routes> routes, BooleanSupplier isDraining) {
        this.isDraining = isDraining;
        this.scheduler = scheduler;
        this.threads = threads;
        this.routes = routes;
    }

    boolean isInQueuedHandler() {
        return threads.employer() != null;
    }

    /** Called for every event, on its publisher's thread. */
    void learnFrom(Routes current, DomainEvent event) {
        if (current.async.length > 0
                && !(outsideThread.get() && outsideTypes.contains(event.getClass()))
                && !isInQueuedHandler()
                && !anyOpen(current)) {
            outsideThread.set(true);
            // The continuation of an attempt that has timed out or failed may still publish.
            if (Arrays.stream(current.async).noneMatch(Dispatcher::hasFailedLately)) {
                outsideTypes.add(event.getClass());
            }
        }
    }

    /** Returns whether outsiders have been seen to publish the event's type. */
    boolean isOutsideType(DomainEvent event) {
        return outsideTypes.contains(event.getClass());
    }

    /** Hears that the calling thread publishes from outside, or has been made to wait as if it did. */
    void learnOutsideThread() {
        outsideThread.set(true);
    }

    /** Returns the origin of a call that the calling thread is making. */
    Origin of(Publication call) {
        if (call.origin == null) {
            Dispatcher employer = threads.employer();
            if (employer != null) {
                call.origin = new Origin(employer, Buffer.RESERVE);
            } else {
                call.origin = call.fromFeed || !anyOpen(routes.get()) ? Origin.OUTSIDE : judge(call);
            }
        }
        return call.origin;
    }

    private Origin judge(Publication call) {
        Set<String> causes = Arrays.stream(call.events)
                .map(event -> event.metadata().causationId())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        Dispatcher named = causes.isEmpty()
                ? null
                : withOpen(it ->
                        it.hasEvent(event -> causes.contains(event.eventId().toString())));
        if (named != null) {
            return new Origin(named, Buffer.RESERVE);
        }
        boolean outsideType = Arrays.stream(call.events).anyMatch(event -> outsideTypes.contains(event.getClass()));
        boolean plain = scheduler.mayBlock() && !hasFrameOfFuture("tryFire");
        long signs = Stream.of(outsideThread.get(), outsideType, plain, !causes.isEmpty())
                .filter(sign -> sign)
                .count();
        if (signs > 2) {
            return Origin.OUTSIDE;
        }
        boolean mayBeForAny = !outsideType && (isDraining.getAsBoolean() || hasFrameOfFuture("run"));
        Predicate<Attempt> isOwn =
                attempt -> attempt.hasEvent(event -> call.aggregates().contains(event.aggregateId()));
        boolean passes = (signs == 2 && !mayBeForAny)
                ? withOpen(attempt -> isOwn.test(attempt) && attempt.vouch(1)) != null
                : !plain || withOpen(attempt -> attempt.vouch(PLAIN_CALLS_PER_ATTEMPT)) != null;
        return passes ? new Origin(withOpen(isOwn), outsideType ? DOUBTFUL_RESERVE : Buffer.RESERVE) : Origin.OUTSIDE;
    }

    /** A future runs what depends on it in {@code tryFire}, and the task of {@code runAsync} in {@code run}. */
    private static boolean hasFrameOfFuture(String method) {
        return StackWalker.getInstance()
                .walk(frames ->
                        frames.anyMatch(frame -> frame.getClassName().startsWith(CompletableFuture.class.getName())
                                && frame.getMethodName().equals(method)));
    }

    private static boolean anyOpen(Routes current) {
        for (Dispatcher each : current.async) {
            if (each.hasOpenAttempt()) {
                return true;
            }
        }
        return false;
    }

    /** Returns a subscription that has an open attempt which passes the test, if any has. */
    private @Nullable Dispatcher withOpen(Predicate<Attempt> test) {
        return Arrays.stream(routes.get().async)
                .filter(each -> each.hasOpenAttempt() && each.anyOpenAttempt(test))
                .findFirst()
                .orElse(null);
    }
}
