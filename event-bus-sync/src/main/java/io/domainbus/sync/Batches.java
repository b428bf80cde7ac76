package io.domainbus.sync;

import io.domainbus.support.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What every batch from a backend goes through. */
final class Batches {
    private Batches() {}

    /** Returns a copy, so that the backend may reuse its list; refuses a null or mixed kinds of key. */
    static <T> List<Entity<T>> checked(@Nullable List<Entity<T>> batch) {
        if (batch == null) {
            throw new BadBatchException("The backend gave null in place of a batch");
        }
        List<Entity<T>> copy = new ArrayList<>(batch);
        for (int i = 0; i < copy.size(); i++) {
            Entity<T> entity = copy.get(i);
            if (entity == null) {
                throw new BadBatchException("The batch holds a null at index " + i
                        + (i == 0
                                ? ""
                                : ", after entity '" + Text.line(copy.get(i - 1).id()) + "'"));
            }
            entity.updateKey().requireKindOf(copy.get(0).updateKey(), entity.id());
        }
        return copy;
    }

    /** Returns the cursor of a backward page's newest entity: among equal keys, the first. */
    static Cursor newest(List<? extends Entity<?>> page) {
        return Collections.max(page, Comparator.comparing(Entity::updateKey)).cursor();
    }
}
