package io.domainbus.benchmarks.memory;

import com.google.common.eventbus.AllowConcurrentEvents;
import com.google.common.eventbus.Subscribe;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tick;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import net.engio.mbassy.listener.Handler;
import net.engio.mbassy.listener.References;

/** Eight event types, and a listener with a method for each in the annotations of Guava, greenrobot and MBassador. */
@net.engio.mbassy.listener.Listener(references = References.Strong)
public final class EightTypes {
    public static final List<Class<? extends Tick>> TYPES =
            List.of(A.class, B.class, C.class, D.class, E.class, F.class, G.class, H.class);

    private static final List<UnaryOperator<Tick>> COPIERS =
            List.of(A::new, B::new, C::new, D::new, E::new, F::new, G::new, H::new);

    private final Consumer<Tick> handler;

    EightTypes(Consumer<Tick> handler) {
        this.handler = handler;
    }

    public static Script script() {
        return Script.uniform(8_008, 1_001)
                .map(tick -> COPIERS.get(tick.position() % COPIERS.size()).apply(tick));
    }

    @Subscribe
    @AllowConcurrentEvents
    @org.greenrobot.eventbus.Subscribe
    @Handler
    public void on(A tick) {
        handler.accept(tick);
    }

    @Subscribe
    @AllowConcurrentEvents
    @org.greenrobot.eventbus.Subscribe
    @Handler
    public void on(B tick) {
        handler.accept(tick);
    }

    @Subscribe
    @AllowConcurrentEvents
    @org.greenrobot.eventbus.Subscribe
    @Handler
    public void on(C tick) {
        handler.accept(tick);
    }

    @Subscribe
    @AllowConcurrentEvents
    @org.greenrobot.eventbus.Subscribe
    @Handler
    public void on(D tick) {
        handler.accept(tick);
    }

    @Subscribe
    @AllowConcurrentEvents
    @org.greenrobot.eventbus.Subscribe
    @Handler
    public void on(E tick) {
        handler.accept(tick);
    }

    @Subscribe
    @AllowConcurrentEvents
    @org.greenrobot.eventbus.Subscribe
    @Handler
    public void on(F tick) {
        handler.accept(tick);
    }

    @Subscribe
    @AllowConcurrentEvents
    @org.greenrobot.eventbus.Subscribe
    @Handler
    public void on(G tick) {
        handler.accept(tick);
    }

    @Subscribe
    @AllowConcurrentEvents
    @org.greenrobot.eventbus.Subscribe
    @Handler
    public void on(H tick) {
        handler.accept(tick);
    }

    public static final class A extends Tick {
        A(Tick tick) {
            super(tick);
        }
    }

    public static final class B extends Tick {
        B(Tick tick) {
            super(tick);
        }
    }

    public static final class C extends Tick {
        C(Tick tick) {
            super(tick);
        }
    }

    public static final class D extends Tick {
        D(Tick tick) {
            super(tick);
        }
    }

    public static final class E extends Tick {
        E(Tick tick) {
            super(tick);
        }
    }

    public static final class F extends Tick {
        F(Tick tick) {
            super(tick);
        }
    }

    public static final class G extends Tick {
        G(Tick tick) {
            super(tick);
        }
    }

    public static final class H extends Tick {
        H(Tick tick) {
            super(tick);
        }
    }
}
