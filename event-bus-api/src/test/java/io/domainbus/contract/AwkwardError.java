package io.domainbus.contract;

import java.io.IOException;
import java.util.concurrent.CompletionException;

/** Exceptions that break a naive store or logger. */
public enum AwkwardError {
    NULL_MESSAGE,
    MEGABYTE_MESSAGE,
    NUL_IN_MESSAGE,
    CYCLIC_CAUSE,
    UNREADABLE_MESSAGE,
    EVERY_METHOD_THROWS,
    EVERY_METHOD_RETURNS_NULL,
    ENDLESS_CAUSES;

    public RuntimeException create() {
        return switch (this) {
            case NULL_MESSAGE -> new IllegalStateException();
            case MEGABYTE_MESSAGE -> new IllegalStateException("x".repeat(1 << 20));
            case NUL_IN_MESSAGE -> new IllegalStateException("before\0after", new IOException("\0"));
            case CYCLIC_CAUSE -> cyclic();
            case UNREADABLE_MESSAGE -> new Unreadable();
            case EVERY_METHOD_THROWS -> new Throwing();
            case EVERY_METHOD_RETURNS_NULL -> new Hollow();
            case ENDLESS_CAUSES -> new Endless();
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

    /** A wrapper, so that whoever unwraps it asks for its cause. */
    @SuppressWarnings("OverrideThrowableToString")
    private static final class Throwing extends CompletionException {
        @Override
        public String getMessage() {
            throw new AssertionError();
        }

        @Override
        public synchronized Throwable getCause() {
            throw new NoClassDefFoundError();
        }

        @Override
        public StackTraceElement[] getStackTrace() {
            throw new UnsupportedOperationException();
        }

        @Override
        public String toString() {
            throw new UnsupportedOperationException();
        }
    }

    /** As a mocked exception is. */
    @SuppressWarnings({"OverrideThrowableToString", "ToStringReturnsNull"})
    private static final class Hollow extends RuntimeException {
        @Override
        public StackTraceElement[] getStackTrace() {
            return null;
        }

        @Override
        public String toString() {
            return null;
        }
    }

    private static final class Endless extends RuntimeException {
        Endless() {
            super(null, null, false, false);
        }

        @Override
        public synchronized Throwable getCause() {
            return new Endless();
        }
    }
}
