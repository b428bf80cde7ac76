package io.domainbus.sync.support;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the exceptions that mean something to the sync, inside whatever a client library wrapped them in. */
public final class Causes {
    private static final int DEPTH = 16;

    private Causes() {}

    public static <E extends Throwable> Optional<E> find(Throwable error, Class<E> type) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                .limit(DEPTH)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }
}
