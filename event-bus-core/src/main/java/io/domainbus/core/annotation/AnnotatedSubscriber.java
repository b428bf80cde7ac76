package io.domainbus.core.annotation;

import io.domainbus.EventSubscriber;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.support.Handler;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Checks;
import io.domainbus.support.Failures;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** An annotated object, checked and in the form that the engine subscribes. */
public record AnnotatedSubscriber(String defaultName, SubscriptionOptions options, Handler handler) {

    /**
     * How methods are reached.
     *
     * @param module the module that an application must open its package to
     * @param open makes a method callable, if it can
     */
    public record Access(Module module, Predicate<Method> open) {}

    /** Reads the object's annotations, or refuses it with all of its problems. */
    public static AnnotatedSubscriber of(Object subscriber, UnaryOperator<SubscriptionOptions> adjust, Access access) {
        Checks.notNull(adjust, "adjust");
        Class<?> type = Checks.notNull(subscriber, "subscriber").getClass();
        try {
            return read(subscriber, adjust, access);
        } catch (LinkageError | TypeNotPresentException absent) {
            String problem = "it or a supertype names a class that cannot be loaded, so Java cannot list its methods ("
                    + Failures.summary(absent) + "): add that class, or move the handlers to a class of their own";
            throw new IllegalArgumentException(refusal(type, List.of(problem)), absent);
        }
    }

    private static AnnotatedSubscriber read(
            Object subscriber, UnaryOperator<SubscriptionOptions> adjust, Access access) {
        Class<?> type = subscriber.getClass();
        Supertypes supertypes = new Supertypes(type);
        Class<?> written = supertypes.nearestFirst().stream()
                .filter(each -> !Supertypes.isGenerated(each) && each != Object.class)
                .findFirst()
                .orElse(type);
        EventSubscriber declared = DeclaredOptions.annotationOf(type);

        List<String> problems = new ArrayList<>();
        List<HandlerMethod> methods = new MethodScanner(type, supertypes, access, problems::add).scan();
        Coverage.check(methods, List.of(declared.covers()), problems::add);
        SubscriptionOptions options =
                Checks.notNull(adjust.apply(new DeclaredOptions(declared, problems::add).read()), "adjusted options");
        if (DeclaredOptions.lacksRunner(options)) {
            problems.add("it has once = true, which needs a transaction: let the Spring Boot starter register it, or"
                    + " subscribe its handler with JdbcStores.subscribe");
        }
        if (options.isInline()) {
            methods.stream()
                    .filter(HandlerMethod::returnsStage)
                    .forEach(each -> problems.add(each + " returns a stage, which an inline subscriber cannot await"));
            methods.stream()
                    .filter(HandlerMethod::takesBatch)
                    .forEach(each -> problems.add(each + " takes a batch, which an inline subscriber never has"));
        }
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(refusal(written, problems));
        }
        return new AnnotatedSubscriber(EventNames.of(written), options, MethodDispatch.of(subscriber, methods));
    }

    private static String refusal(Class<?> type, List<String> problems) {
        return "Cannot register " + type.getName() + ":\n  - " + String.join("\n  - ", problems);
    }
}
