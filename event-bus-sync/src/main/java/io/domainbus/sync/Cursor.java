package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import org.jspecify.annotations.Nullable;

/**
 * How far a source has read. A request continues strictly beyond it.
 *
 * @param updateKey that of the last entity read; {@link UpdateKey#NONE} if it had none, or if only bookmarks have come
 * @param id that of the last entity read, which lets the backend break ties among entities that share the update key
 * @param token the latest one that a {@link SyncPage} carried, if any did
 */
public record Cursor(
        UpdateKey updateKey, String id, @Nullable String token) {
    public Cursor {
        Checks.notNull(updateKey, "updateKey");
        Checks.notNull(id, "id");
    }

    public Cursor(UpdateKey updateKey, String id) {
        this(updateKey, id, null);
    }

    /** Returns the cursor, or one that names no entity, with that token. */
    static Cursor withToken(@Nullable Cursor cursor, @Nullable String token) {
        return cursor == null ? new Cursor(UpdateKey.NONE, "", token) : new Cursor(cursor.updateKey, cursor.id, token);
    }

    @Override
    public String toString() {
        return Text.line(id) + "@" + Text.line(updateKey) + (token == null ? "" : " (" + Text.line(token) + ")");
    }
}
