package io.domainbus.spring.subscribe;

import io.domainbus.EventBus;
import io.domainbus.EventSubscriber;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.annotation.DeclaredOptions;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spring.diagnostics.StartupMistake;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.StringUtils;

/** Registers the subscriber beans on the bus, each with its properties. */
public final class Subscribers {
    private static final String PREFIX = "domainbus.subscriptions.";

    private final ConfigurableListableBeanFactory beans;
    private final EventBus bus;
    private final Map<String, SubscriptionProperties> properties;
    private final boolean complete;

    /** The last argument says whether the context has all the subscribers, so that a property for another is a mistake. */
    public Subscribers(
            ConfigurableListableBeanFactory beans,
            EventBus bus,
            Map<String, SubscriptionProperties> properties,
            boolean complete) {
        this.complete = complete;
        this.beans = beans;
        this.bus = bus;
        this.properties = properties;
    }

    public void registerAll() {
        List<SubscriberBean> all = SubscriberBean.findAll(beans);
        if (complete) {
            checkPropertyNames(all);
        }
        all.forEach(this::register);
    }

    private void checkPropertyNames(List<SubscriberBean> all) {
        List<String> names = all.stream()
                .map(each -> DeclaredOptions.annotationOf(each.type()).name())
                .filter(StringUtils::hasText)
                .sorted()
                .toList();
        for (String key : properties.keySet()) {
            if (names.stream().noneMatch(name -> spells(key, name))) {
                throw new StartupMistake(
                        "There are properties under '%s%s', but no subscriber bean has that name."
                                .formatted(PREFIX, key),
                        ("Correct the name or remove them. The subscriber beans are named %s. A name with a dot goes in brackets, as in"
                                        + " domainbus.subscriptions[order.mail].concurrency.")
                                .formatted(names));
            }
        }
    }

    private void register(SubscriberBean subscriber) {
        Object bean = beans.getBean(subscriber.beanName());
        refuseAsync(subscriber);
        if (bus.deadLetters() instanceof DurableDeadLetterQueue) {
            requireName(subscriber);
        }
        TransactionalMethods transactional = TransactionalMethods.of(subscriber, bean);
        transactional.rollBackFailedAttempts();
        try {
            bus.register(bean, declared -> {
                SubscriptionOptions options = configured(subscriber, declared);
                return options.once().isPresent()
                        ? options.once(runners(subscriber).under(transactional.forOnce()))
                        : options;
            });
        } catch (IllegalArgumentException refused) {
            throw new StartupMistake(
                    "The subscriber '%s' was refused. %s".formatted(subscriber.beanName(), refused.getMessage()),
                    "Correct " + subscriber.type().getName() + ".",
                    refused);
        }
    }

    private SubscriptionOptions configured(SubscriberBean subscriber, SubscriptionOptions declared) {
        EventSubscriber annotation = DeclaredOptions.annotationOf(subscriber.type());
        return keyFor(annotation.name())
                .map(key -> Objects.requireNonNull(properties.get(key)).applyTo(annotation, PREFIX + key))
                .orElse(declared);
    }

    private Optional<String> keyFor(String name) {
        return properties.containsKey(name)
                ? Optional.of(name)
                : properties.keySet().stream().filter(key -> spells(key, name)).findFirst();
    }

    /** Spring tells property names apart by neither dashes nor case, and an environment variable cannot spell a dot. */
    private static boolean spells(String key, String name) {
        String bare = key.replace("-", "");
        return bare.equalsIgnoreCase(name.replace("-", "")) || key.equalsIgnoreCase(name.replaceAll("[-._]", ""));
    }

    private OnceRunners runners(SubscriberBean subscriber) {
        return beans.getBeanProvider(OnceRunners.class).getIfAvailable(() -> {
            throw subscriber.mistake(
                    "has once = true, but the bus is not durable, so there is no table for its marks",
                    "Give the application a DataSource and leave domainbus.durable on, or set once = false.");
        });
    }

    private static void refuseAsync(SubscriberBean subscriber) {
        if (AnnotatedElementUtils.hasAnnotation(subscriber.type(), Async.class)
                || subscriber.methods().stream()
                        .anyMatch(method -> AnnotatedElementUtils.hasAnnotation(method, Async.class))) {
            throw subscriber.mistake(
                    "has @Async, so its events would count as handled before it has run",
                    "Remove @Async. A queued handler runs on threads of its own already.");
        }
    }

    private static void requireName(SubscriberBean subscriber) {
        if (DeclaredOptions.annotationOf(subscriber.type()).name().isEmpty()) {
            throw subscriber.mistake(
                    "has no name, which its progress and its dead letters are stored under",
                    "Annotate it with @EventSubscriber(name = \"%s\"), and keep that name when the class is renamed."
                            .formatted(subscriber.beanName()));
        }
    }
}
