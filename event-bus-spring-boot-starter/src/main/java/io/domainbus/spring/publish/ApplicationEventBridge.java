package io.domainbus.spring.publish;

import io.domainbus.DomainEvent;
import io.domainbus.EventPublisher;
import java.util.function.Supplier;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.core.Ordered;

/** Publishes each domain event that is given to Spring's own publisher, as those of a Spring Data aggregate are. */
public final class ApplicationEventBridge implements ApplicationListener<ApplicationEvent>, Ordered {
    private final Supplier<EventPublisher> publisher;

    /** Spring makes its listeners early, so the publisher is asked for only when it is needed. */
    public ApplicationEventBridge(Supplier<EventPublisher> publisher) {
        this.publisher = publisher;
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        Object payload = event instanceof PayloadApplicationEvent<?> wrapper ? wrapper.getPayload() : event;
        if (payload instanceof DomainEvent domainEvent) {
            publisher.get().publish(domainEvent);
        }
    }

    /** The transaction is on the publisher's thread. */
    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    /** What other listeners publish in turn must come after its cause. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
