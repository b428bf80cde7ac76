package io.domainbus.jdbc;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Marks tests of what only some databases have. Other runs leave them out, so that a skipped test is always a fault. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface OnlyOn {
    Dialect[] value();

    /** JUnit loads it as a service. */
    final class Filter implements PostDiscoveryFilter {
        @Override
        public FilterResult apply(TestDescriptor test) {
            return FilterResult.includedIf(!(test.getSource().orElse(null) instanceof MethodSource source)
                    || AnnotationSupport.findAnnotation(source.getJavaMethod(), OnlyOn.class)
                            .or(() -> AnnotationSupport.findAnnotation(source.getJavaClass(), OnlyOn.class))
                            .map(only -> List.of(only.value()).contains(TestDatabase.DIALECT))
                            .orElse(true));
        }
    }
}
