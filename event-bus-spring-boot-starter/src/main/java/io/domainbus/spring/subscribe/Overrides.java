package io.domainbus.spring.subscribe;

import io.domainbus.EventSubscriber;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.annotation.DeclaredOptions;
import io.domainbus.spring.diagnostics.StartupMistake;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.util.ReflectionUtils;

/** A record of properties that are named after elements of {@link EventSubscriber}. Each that is set takes its element's place. */
public interface Overrides {

    /**
     * Returns the options of an annotation with these properties in it.
     *
     * @param prefix what the properties' names start with
     */
    default SubscriptionOptions applyTo(EventSubscriber declared, String prefix) {
        Map<String, Object> elements = AnnotationUtils.getAnnotationAttributes(declared);
        for (RecordComponent property : getClass().getRecordComponents()) {
            Object value = ReflectionUtils.invokeMethod(property.getAccessor(), this);
            if (value != null) {
                elements.compute(property.getName(), (name, element) -> asElement(value, element.getClass()));
            }
        }
        EventSubscriber merged = AnnotationUtils.synthesizeAnnotation(elements, EventSubscriber.class, null);
        return new DeclaredOptions(merged, problem -> {
                    throw new StartupMistake(
                            "With the properties under '%s', an option is refused. %s".formatted(prefix, problem),
                            "Correct the property. Each is named after an element of @EventSubscriber.");
                })
                .read();
    }

    private static @Nullable Object asElement(Object value, Class<?> type) {
        return value instanceof Duration
                ? value.toString()
                : DefaultConversionService.getSharedInstance().convert(value, type);
    }
}
