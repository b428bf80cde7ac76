package io.domainbus.core.annotation;

import io.domainbus.spi.EventNames;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks a subscriber's methods as a whole: no known event may have two, and each that it covers must have one. */
final class Coverage {
    private Coverage() {}

    static void check(List<HandlerMethod> methods, List<Class<?>> covered, Consumer<String> problems) {
        List<HandlerMethod> distinct = methods.stream()
                .collect(Collectors.groupingBy(HandlerMethod::eventType, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(sameType -> onlyOne(sameType, problems))
                .toList();
        Stream.concat(covered.stream(), distinct.stream().map(HandlerMethod::eventType))
                .flatMap(Coverage::cases)
                .distinct()
                .forEach(type -> checkUnambiguous(distinct, type, problems));
        covered.forEach(type -> checkCovered(distinct, type, problems));
    }

    private static HandlerMethod onlyOne(List<HandlerMethod> sameType, Consumer<String> problems) {
        HandlerMethod first = sameType.get(0);
        if (sameType.size() > 1) {
            problems.accept("%s take the same event, %s"
                    .formatted(HandlerMethod.list(sameType), EventNames.of(first.eventType())));
        }
        return first;
    }

    private static void checkUnambiguous(List<HandlerMethod> methods, Class<?> type, Consumer<String> problems) {
        List<HandlerMethod> best = HandlerMethod.mostSpecific(methods, type);
        if (best.size() > 1) {
            problems.accept(HandlerMethod.ambiguity(best, type));
        }
    }

    private static void checkCovered(List<HandlerMethod> methods, Class<?> covered, Consumer<String> problems) {
        String claim = "it covers " + EventNames.of(covered);
        if (!covered.isSealed()) {
            problems.accept(claim + ", which is not sealed");
            return;
        }
        cases(covered)
                .distinct()
                .filter(type -> methods.stream().noneMatch(method -> method.accepts(type)))
                .forEach(type -> problems.accept(claim + ", but has no method for " + EventNames.of(type)));
    }

    /** Returns what an instance of the type can be, as far as sealing tells. */
    private static Stream<Class<?>> cases(Class<?> type) {
        if (!type.isSealed() || type.isEnum()) {
            return Stream.of(type);
        }
        Stream<Class<?>> below = Arrays.stream(type.getPermittedSubclasses()).flatMap(Coverage::cases);
        return Modifier.isAbstract(type.getModifiers()) ? below : Stream.concat(Stream.of(type), below);
    }
}
