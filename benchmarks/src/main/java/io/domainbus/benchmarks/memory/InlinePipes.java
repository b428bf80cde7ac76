package io.domainbus.benchmarks.memory;

import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.core.JdkEventBus;
import io.domainbus.vertx.VertxEventBus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import net.engio.mbassy.bus.SyncMessageBus;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.GenericApplicationListener;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.core.ResolvableType;

/** Buses that call their handlers on the publisher's thread, each handler subscribed to each of {@link EightTypes}. */
public final class InlinePipes {
    private InlinePipes() {}

    /** Gives each of three handlers a class of its own, as in an application, so that no bus can inline the calls. */
    @SuppressWarnings("UnnecessaryMethodReference") // each reference is a class
    public static Pipe.Factory unalike(Pipe.Factory factory) {
        return (shape, handlers) ->
                factory.open(shape, List.of(handlers.get(0)::accept, handlers.get(1)::accept, handlers.get(2)::accept));
    }

    static Pipe direct(Shape shape, List<Consumer<Tick>> handlers) {
        return tick -> {
            for (int i = 0; i < handlers.size(); i++) {
                handlers.get(i).accept(tick);
            }
        };
    }

    public static Pipe domainbus(Shape shape, List<Consumer<Tick>> handlers) {
        return inline(VertxEventBus.create(), handlers);
    }

    static Pipe onJdk(Shape shape, List<Consumer<Tick>> handlers) {
        return inline(JdkEventBus.create(), handlers);
    }

    private static Pipe inline(EventBus bus, List<Consumer<Tick>> handlers) {
        for (Class<? extends Tick> type : EightTypes.TYPES) {
            handlers.forEach(handler ->
                    bus.subscribe(type, SubscriptionOptions.defaults().inline(), handler::accept));
        }
        return new BusPipe(bus);
    }

    static Pipe greenrobot(Shape shape, List<Consumer<Tick>> handlers) {
        var bus = org.greenrobot.eventbus.EventBus.builder()
                .eventInheritance(false)
                .build();
        handlers.stream().map(EightTypes::new).forEach(bus::register);
        return bus::post;
    }

    static Pipe mbassador(Shape shape, List<Consumer<Tick>> handlers) {
        SyncMessageBus<Tick> bus = new SyncMessageBus<>(System.err::println);
        handlers.stream().map(EightTypes::new).forEach(bus::subscribe);
        return bus::publish;
    }

    static Pipe guava(Shape shape, List<Consumer<Tick>> handlers) {
        var bus = new com.google.common.eventbus.EventBus();
        handlers.stream().map(EightTypes::new).forEach(bus::register);
        return bus::post;
    }

    /** Spring's multicaster without a context around it, given events whose types have been resolved beforehand. */
    static Pipe spring(Shape shape, List<Consumer<Tick>> handlers) {
        SimpleApplicationEventMulticaster multicaster = new SimpleApplicationEventMulticaster();
        Map<Class<?>, ResolvableType> eventTypes = new HashMap<>();
        for (Class<? extends Tick> type : EightTypes.TYPES) {
            ResolvableType eventType = ResolvableType.forClassWithGenerics(PayloadApplicationEvent.class, type);
            eventTypes.put(type, eventType);
            handlers.forEach(handler -> multicaster.addApplicationListener(new SpringListener(eventType, handler)));
        }
        List<Tick> ticks = shape.script().ticks();
        ApplicationEvent[] events = ticks.stream()
                .map(tick -> new PayloadApplicationEvent<>(multicaster, tick))
                .toArray(ApplicationEvent[]::new);
        ResolvableType[] types =
                ticks.stream().map(tick -> eventTypes.get(tick.getClass())).toArray(ResolvableType[]::new);
        return tick -> multicaster.multicastEvent(events[tick.position()], types[tick.position()]);
    }

    private record SpringListener(ResolvableType type, Consumer<Tick> handler) implements GenericApplicationListener {
        @Override
        public boolean supportsEventType(ResolvableType eventType) {
            return type.isAssignableFrom(eventType);
        }

        @Override
        public void onApplicationEvent(ApplicationEvent event) {
            handler.accept((Tick) ((PayloadApplicationEvent<?>) event).getPayload());
        }
    }
}
