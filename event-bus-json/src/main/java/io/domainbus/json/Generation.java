package io.domainbus.json;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** Jackson 2 or 3. The two share {@code jackson-annotations}, but each overlooks the other's databind annotations. */
public enum Generation {
    JACKSON_2("Jackson 2", "com.fasterxml.jackson.databind.annotation", "event-bus-jackson"),
    JACKSON_3("Jackson 3", "tools.jackson.databind.annotation", "event-bus-jackson3");

    private static final String MARKER = "com.fasterxml.jackson.annotation.JacksonAnnotation";

    private final String title;
    private final String annotationPackage;
    private final String artifact;

    Generation(String title, String annotationPackage, String artifact) {
        this.title = title;
        this.annotationPackage = annotationPackage;
        this.artifact = artifact;
    }

    /** Returns whether any Jackson would find an annotation on the class or its members. It heeds java.beans too. */
    static boolean annotates(Class<?> type) {
        return Classes.declarations(type)
                .flatMap(element -> annotationsOf(element).stream())
                .anyMatch(annotation -> annotation.getName().equals(MARKER)
                        || annotation.getPackageName().equals("java.beans"));
    }

    /** As {@link #requireUnderstood}, also for the classes that the type declares its fields with. */
    void requireUnderstoodThroughout(Class<?> type) {
        Classes.reachableFrom(type).forEach(this::requireUnderstood);
    }

    /** Refuses a class with an annotation of the other generation, unless this one's twin stands beside it. */
    void requireUnderstood(Class<?> type) {
        Generation other = this == JACKSON_2 ? JACKSON_3 : JACKSON_2;
        Classes.declarations(type).forEach(element -> {
            Set<String> overlooked = other.namesOn(element);
            overlooked.removeAll(namesOn(element));
            if (!overlooked.isEmpty()) {
                throw new Refusal(
                        "%s has %s's @%s, which %s would ignore. Use the codec of %s, or the annotation from %s."
                                .formatted(
                                        Classes.describe(element),
                                        other.title,
                                        overlooked.iterator().next(),
                                        title,
                                        other.artifact,
                                        annotationPackage));
            }
        });
    }

    private Set<String> namesOn(AnnotatedElement element) {
        return annotationsOf(element).stream()
                .filter(annotation -> annotation.getPackageName().equals(annotationPackage))
                .map(Class::getSimpleName)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Includes the annotations on annotations, as an application's own may bundle Jackson's. */
    private static Set<Class<?>> annotationsOf(AnnotatedElement element) {
        Set<Class<?>> found = new HashSet<>();
        addAnnotations(element, found);
        return found;
    }

    private static void addAnnotations(AnnotatedElement element, Set<Class<?>> found) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            if (found.add(annotation.annotationType())) {
                addAnnotations(annotation.annotationType(), found);
            }
        }
    }
}
