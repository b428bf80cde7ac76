package io.domainbus.vertx;

import io.domainbus.EventNames;
import io.domainbus.EventSubscriber;
import io.domainbus.SubscriptionOptions;
import io.domainbus.support.Checks;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An annotated object, checked and in the form that the engine subscribes. */
record AnnotatedSubscriber(String defaultName, SubscriptionOptions options, Handler handler) {
    private static final ClassValue<Blueprint> BLUEPRINTS = new ClassValue<>() {
        @Override
        protected Blueprint computeValue(Class<?> type) {
            return new Blueprint(type);
        }
    };

    /** Reads the object's annotations, or refuses it with all of its problems. */
    static AnnotatedSubscriber of(Object subscriber, UnaryOperator<SubscriptionOptions> adjust) {
        Checks.notNull(adjust, "adjust");
        return BLUEPRINTS
                .get(Checks.notNull(subscriber, "subscriber").getClass())
                .build(subscriber, adjust);
    }

    /** What is worked out once for a class. It has a dispatch only if it has no problem. */
    private static final class Blueprint {
        @EventSubscriber
        private interface Defaults {}

        private final List<String> problems = new ArrayList<>();
        private final Class<?> written;
        private final EventSubscriber declared;
        private final List<AnnotatedMethod> methods;
        private final @Nullable AnnotatedDispatch dispatch;

        Blueprint(Class<?> type) {
            Supertypes supertypes = new Supertypes(type);
            written = supertypes.nearestFirst().stream()
                    .filter(each -> !isGenerated(each))
                    .findFirst()
                    .orElse(type);
            declared = supertypes.nearestFirst().stream()
                    .map(each -> each.getDeclaredAnnotation(EventSubscriber.class))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseGet(() -> Defaults.class.getAnnotation(EventSubscriber.class));
            methods = new AnnotatedScanner(type, supertypes, problems::add).scan();
            AnnotatedCoverage.check(methods, List.of(declared.covers()), problems::add);
            dispatch = problems.isEmpty() ? new AnnotatedDispatch(methods) : null;
        }

        /** Tells a proxy, and what it extends for its own sake, from the type that the user wrote. */
        private static boolean isGenerated(Class<?> type) {
            return type.getName().contains("$$") || Proxy.class.isAssignableFrom(type) || type == Object.class;
        }

        AnnotatedSubscriber build(Object subscriber, UnaryOperator<SubscriptionOptions> adjust) {
            List<String> all = new ArrayList<>(problems);
            SubscriptionOptions options =
                    Checks.notNull(adjust.apply(new AnnotatedOptions(declared, all::add).read()), "adjusted options");
            List<AnnotatedMethod> async =
                    methods.stream().filter(AnnotatedMethod::returnsStage).toList();
            if (options.isInline()) {
                async.forEach(method -> all.add(method + " returns a stage, which an inline subscriber cannot await"));
            }
            if (dispatch == null || !all.isEmpty()) {
                throw new IllegalArgumentException(
                        "Cannot register " + written.getName() + ":\n  - " + String.join("\n  - ", all));
            }
            Handler.Kind kind = async.isEmpty()
                    ? Handler.Kind.BLOCKING
                    : async.size() == methods.size() ? Handler.Kind.ASYNC : Handler.Kind.MIXED;
            return new AnnotatedSubscriber(
                    EventNames.of(written), options, new Handler(this::accepts, kind, dispatch.bindTo(subscriber)));
        }

        private boolean accepts(Class<?> eventType) {
            return methods.stream().anyMatch(method -> method.accepts(eventType));
        }
    }
}
