package io.domainbus.core.annotation;

import static io.domainbus.core.annotation.TodoEvent.completed;
import static io.domainbus.core.annotation.TodoEvent.created;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.Subscription;
import io.domainbus.core.annotation.TodoEvent.Completed;
import io.domainbus.core.annotation.TodoEvent.Created;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cglib.proxy.Dispatcher;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.NoOp;

class AnnotatedProxyTest extends OnARealBus {
    private Object advised(Object target, boolean subclass) {
        ProxyFactory factory = new ProxyFactory(target);
        factory.setProxyTargetClass(subclass);
        factory.addAdvice((MethodInterceptor) invocation -> {
            calls.add("advice");
            return invocation.proceed();
        });
        return factory.getProxy();
    }

    abstract static class Base<E extends TodoEvent> {
        @Subscribe
        public abstract void on(E event);
    }

    static class Bean extends Base<Created> {
        private final List<String> out;

        Bean(List<String> out) {
            this.out = out;
        }

        @Override
        public void on(Created event) {
            out.add("created");
        }

        @Subscribe
        void ended(Completed event) {
            out.add("completed");
        }
    }

    @Test
    void aSpringSubclassProxyIsCalledOnceThroughItsAdvice() {
        Subscription subscription = bus.register(advised(new Bean(calls), true));

        deliver(created(), completed());

        assertThat(calls).containsExactly("advice", "created", "advice", "completed");
        assertThat(subscription.name()).isEqualTo("Bean");
    }

    @SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // the bus finds the handlers
    static class Sealed {
        @Subscribe
        private void hidden(Created event) {}

        @Subscribe
        public final void fixed(Completed event) {}
    }

    @Test
    void aMethodThatTheProxyCannotForwardIsRefused() {
        Object proxy = advised(new Sealed(), true);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.register(proxy))
                .withMessageContainingAll(
                        "Cannot register " + Sealed.class.getName() + ":",
                        "Sealed.hidden(Created) cannot be overridden by the proxy",
                        "Sealed.fixed(Completed) cannot be overridden by the proxy");
    }

    @EventSubscriber(name = "port")
    interface Port {
        @Subscribe
        void on(Created event);
    }

    @Test
    void anInterfaceProxyUsesItsInterfacesAnnotations() {
        Subscription subscription = bus.register(advised((Port) event -> calls.add("created"), false));

        deliver(created());

        assertThat(calls).containsExactly("advice", "created");
        assertThat(subscription.name()).isEqualTo("port");
    }

    @Test
    void anotherFrameworksProxyIsHeldToTheSameRule() {
        Object proxy = Enhancer.create(Sealed.class, (Dispatcher) Sealed::new);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.register(proxy))
                .withMessageContainingAll(
                        "Sealed.hidden(Created) cannot be overridden by the proxy",
                        "Sealed.fixed(Completed) cannot be overridden by the proxy");
    }

    /** Has the name and the shape that Quarkus gives a proxy. */
    static final class Sealed_ClientProxy extends Sealed {
        @Override
        public String toString() {
            return new Sealed().toString();
        }
    }

    @Test
    void soIsAProxyThatWasMadeAtBuildTime() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.register(new Sealed_ClientProxy()))
                .withMessageContainingAll("Cannot register " + Sealed.class.getName() + ":", "by the proxy");
    }

    @Test
    void aGeneratedSubclassThatIsTheObjectItselfMayHaveAnyMethod() {
        Subscription subscription = bus.register(Enhancer.create(Sealed.class, NoOp.INSTANCE));

        deliver(created(), completed());

        assertThat(subscription.stats().handled()).isEqualTo(2);
    }
}
