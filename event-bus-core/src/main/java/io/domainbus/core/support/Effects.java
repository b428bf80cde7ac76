package io.domainbus.core.support;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Work that is decided on under a lock, and done by the same thread once it has let go. Guarded by that lock. */
public final class Effects {
    private @Nullable List<Runnable> due;

    public void add(Runnable effect) {
        if (due == null) {
            due = new ArrayList<>(4);
        }
        due.add(effect);
    }

    @Nullable
    public List<Runnable> take() {
        List<Runnable> taken = due;
        if (taken != null) {
            due = null;
        }
        return taken;
    }

    public static void run(@Nullable List<Runnable> effects) {
        try {
            if (effects != null) {
                effects.forEach(Runnable::run);
            }
        } catch (OutOfMemoryError full) {
            HeapSpikes.note(full);
            throw full;
        }
    }
}
