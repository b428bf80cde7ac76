package io.domainbus.spring.test;

import io.domainbus.spring.subscribe.SubscriberBean;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.TypeExcludeFilter;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.util.ClassUtils;

/** Keeps the application's component scan to the classes that a test has named, or to the subscribers if it has named none. */
final class SliceFilter extends TypeExcludeFilter implements ContextCustomizer {
    private final Set<String> wanted;
    private final ClassLoader classes;

    private SliceFilter(DomainbusTest slice, ClassLoader classes) {
        this.classes = classes;
        wanted = Stream.of(slice.value()).map(Class::getName).collect(Collectors.toSet());
    }

    @Override
    public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration test) {
        context.getBeanFactory().registerSingleton(SliceFilter.class.getName(), this);
    }

    @Override
    public boolean match(MetadataReader reader, MetadataReaderFactory readers) {
        String name = reader.getClassMetadata().getClassName();
        return !(wanted.isEmpty() ? isSubscriber(name) : wanted.contains(name));
    }

    private boolean isSubscriber(String name) {
        return ClassUtils.isPresent(name, classes)
                && SubscriberBean.isSubscriber(ClassUtils.resolveClassName(name, classes));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SliceFilter filter && wanted.equals(filter.wanted);
    }

    @Override
    public int hashCode() {
        return wanted.hashCode();
    }

    static final class Factory implements ContextCustomizerFactory {
        @Override
        public @Nullable ContextCustomizer createContextCustomizer(
                Class<?> test, List<ContextConfigurationAttributes> unused) {
            DomainbusTest slice = TestContextAnnotationUtils.findMergedAnnotation(test, DomainbusTest.class);
            return slice == null ? null : new SliceFilter(slice, test.getClassLoader());
        }
    }
}
