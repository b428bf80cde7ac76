package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import io.domainbus.sync.paging.LoopDetector;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Entities together with what the backend said of its position. It is a list, so any callback that returns or emits a
 * list of entities may give one in its place. Immutable.
 */
public final class SyncPage<T> extends AbstractList<Entity<T>> implements RandomAccess {
    private final List<Entity<T>> entities;
    private final @Nullable String token;
    private final @Nullable String revision;
    private final boolean last;

    private SyncPage(List<Entity<T>> entities, @Nullable String token, @Nullable String revision, boolean last) {
        this.entities = entities;
        this.token = token;
        this.revision = revision;
        this.last = last;
    }

    /** Returns a page without a token. Like a plain list, it is the last one only if it is empty. */
    public static <T> SyncPage<T> of(List<Entity<T>> entities) {
        List<Entity<T>> copy = checked(entities);
        return new SyncPage<>(copy, null, null, copy.isEmpty());
    }

    /**
     * Returns a page that says where to go on. The token is stored with the entities, and the next request gets it.
     *
     * @param token null if this is the last page
     */
    public static <T> SyncPage<T> of(List<Entity<T>> entities, @Nullable String token) {
        return new SyncPage<>(checked(entities), token, null, token == null);
    }

    /** Returns a page that moves the position and holds no entity. */
    public static <T> SyncPage<T> bookmark(String token) {
        return of(List.of(), Checks.notNull(token, "token"));
    }

    /** Says whether the backend had nothing beyond this page. If so, the source has caught up. */
    public SyncPage<T> last(boolean isLast) {
        return new SyncPage<>(entities, token, revision, isLast);
    }

    /** Names the revision at which a listing was read. The stream that follows the listing starts after it. */
    public SyncPage<T> at(String listedAt) {
        return new SyncPage<>(entities, token, Checks.notNull(listedAt, "revision"), last);
    }

    @Override
    public Entity<T> get(int index) {
        return entities.get(index);
    }

    @Override
    public int size() {
        return entities.size();
    }

    /** What every batch from a backend goes through. */
    static <T> SyncPage<T> from(List<Entity<T>> batch) {
        return batch instanceof SyncPage<T> page ? page : of(batch);
    }

    @Nullable
    String token() {
        return token;
    }

    @Nullable
    String revision() {
        return revision;
    }

    boolean isLast() {
        return last;
    }

    /** Returns the token of the next page of a listing that has no cursor, or null if this is the last. */
    @Nullable
    String next(@Nullable String asked, LoopDetector loops) {
        if (last) {
            loops.reset();
            return null;
        } else if (token == null) {
            throw new BadBatchException("The page has no token, and does not say that it is the last");
        } else if (loops.returns(asked, token)) {
            throw new BadBatchException("The pages go round in a circle: token '" + Text.line(token) + "' repeats");
        }
        return token;
    }

    /** Returns a copy, so that the backend may reuse its list; refuses a null or mixed kinds of key. */
    private static <T> List<Entity<T>> checked(@Nullable List<Entity<T>> batch) {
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
}
