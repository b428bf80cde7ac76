package io.domainbus.sync;

/**
 * Thrown by a source, or the cause of what it throws, when the backend can no longer continue from the cursor. The
 * partition reloads, as on {@link SyncControl#resync}.
 */
public final class CursorExpiredException extends RuntimeException {
    public CursorExpiredException() {
        this("The backend can no longer continue from the cursor");
    }

    public CursorExpiredException(String message) {
        super(message);
    }
}
