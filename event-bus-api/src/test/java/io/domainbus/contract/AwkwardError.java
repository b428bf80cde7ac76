package io.domainbus.contract;

import java.io.IOException;

/** Exceptions that break a naive store or logger. */
public enum AwkwardError {
    NULL_MESSAGE,
    MEGABYTE_MESSAGE,
    NUL_IN_MESSAGE,
    CYCLIC_CAUSE,
    UNREADABLE_MESSAGE;

    public RuntimeException create() {
        return switch (this) {
            case NULL_MESSAGE -> new IllegalStateException();
            case MEGABYTE_MESSAGE -> new IllegalStateException("x".repeat(1 << 20));
            case NUL_IN_MESSAGE -> new IllegalStateException("before\0after", new IOException("\0"));
            case CYCLIC_CAUSE -> cyclic();
            case UNREADABLE_MESSAGE -> new Unreadable();
        };
    }

    private static RuntimeException cyclic() {
        RuntimeException inner = new IllegalArgumentException("inner");
        RuntimeException outer = new IllegalStateException("outer", inner);
        inner.initCause(outer);
        return outer;
    }

    private static final class Unreadable extends RuntimeException {
        @Override
        public String getMessage() {
            throw new UnsupportedOperationException();
        }
    }
}
