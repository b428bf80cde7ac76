package io.domainbus.json;

import org.jspecify.annotations.Nullable;

/** Says why a value cannot be written or read, and what to do about it. Its message needs no further explanation. */
final class Refusal extends IllegalArgumentException {
    Refusal(String message) {
        super(message);
    }

    Refusal(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
