package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.support.Text;

/**
 * The last entity read. A request continues strictly beyond it.
 *
 * @param id lets the backend break ties among entities that share the update key
 */
public record Cursor(UpdateKey updateKey, String id) {
    public Cursor {
        Checks.notNull(updateKey, "updateKey");
        Checks.notNull(id, "id");
    }

    @Override
    public String toString() {
        return Text.line(id) + "@" + Text.line(updateKey);
    }
}
