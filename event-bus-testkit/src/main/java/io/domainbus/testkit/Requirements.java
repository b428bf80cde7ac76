package io.domainbus.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A user's assertions as a predicate, which remembers why each candidate failed them. */
final class Requirements<T> implements Predicate<T> {
    private final Consumer<? super T> assertions;
    private final List<String> misses = new ArrayList<>();

    Requirements(Consumer<? super T> assertions) {
        this.assertions = assertions;
    }

    @Override
    public boolean test(T candidate) {
        try {
            assertions.accept(candidate);
            return true;
        } catch (AssertionError miss) {
            misses.add(String.valueOf(miss.getMessage()).strip().replace("\n", "\n     "));
            return false;
        }
    }

    String misses() {
        return misses.isEmpty() ? "" : " that meets the requirements, which each one missed:" + Listing.of(misses);
    }
}
