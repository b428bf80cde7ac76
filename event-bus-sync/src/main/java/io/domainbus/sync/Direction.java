package io.domainbus.sync;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Which way a source moves through the backend's order of changes. */
enum Direction {
    FORWARD,
    BACKWARD;

    /** Returns the cursor of a backward page's newest entity: among equal keys, the first. */
    static Cursor newest(List<? extends Entity<?>> page) {
        return Collections.max(page, Comparator.comparing(Entity::updateKey)).cursor();
    }

    /** Compares keys so that the one further along is the greater. */
    int compare(UpdateKey a, UpdateKey b) {
        return this == FORWARD ? a.compareTo(b) : b.compareTo(a);
    }

    /** Returns the cursor furthest along in a batch that is not empty; among equal keys, the last. */
    Cursor furthest(List<? extends Entity<?>> batch) {
        Entity<?> furthest = batch.get(0);
        for (Entity<?> entity : batch) {
            if (compare(entity.updateKey(), furthest.updateKey()) >= 0) {
                furthest = entity;
            }
        }
        return furthest.cursor();
    }
}
