package io.domainbus.json;

import io.domainbus.DomainEvent;
import io.domainbus.support.Text;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Tells a renamed field from one that was added or removed, in one document. A stored value that no field takes is
 * <em>lost</em>, and a field for which nothing is stored is <em>missing</em>. Either alone is a change that classes may
 * make. Both in one object, or under one name in two objects, would turn a value into null or zero.
 */
public final class FieldAudit {
    /** The names in a class's JSON, and those that it ignores on purpose. */
    public record Shape(List<Property> properties, Set<String> ignored) {
        boolean has(String name) {
            return properties.stream().anyMatch(property -> property.answersTo(name));
        }

        boolean reads(String name) {
            return ignored.contains(name)
                    || properties.stream().anyMatch(property -> property.read() && property.answersTo(name));
        }

        /** A name with a dollar sign is a generated builder's bookkeeping. */
        List<Property> absentFrom(Map<String, ?> stored) {
            return properties.stream()
                    .filter(property -> property.read() && !property.name().contains("$"))
                    .filter(property -> !ignored.contains(property.name()))
                    .filter(property -> stored.keySet().stream().noneMatch(property::answersTo))
                    .toList();
        }
    }

    /** A name in a class's JSON, and the others under which it is read. One that is only written is a getter's. */
    public record Property(String name, List<String> aliases, boolean read, boolean written) {
        boolean answersTo(String stored) {
            return name.equals(stored) || aliases.contains(stored);
        }
    }

    private final Binding binding;
    private final Set<String> lostAnywhere = new TreeSet<>();
    private final Set<String> missingAnywhere = new HashSet<>();
    private @Nullable String finding;

    FieldAudit(Binding binding) {
        this.binding = binding;
    }

    /** Compares one stored object with the value that was made of it. */
    public void visit(Shape shape, Map<String, @Nullable Object> stored, Object value) {
        Set<String> unread = new TreeSet<>(stored.keySet());
        unread.removeIf(name -> stored.get(name) == null || shape.reads(name) || isMetadata(name, value));
        List<Property> absent = shape.absentFrom(stored);
        absent.stream().filter(Property::written).forEach(property -> missingAnywhere.add(property.name()));
        if (!unread.isEmpty()) {
            judge(shape, stored, value, unread, absent);
        }
    }

    /** Returns what would go wrong, or null. */
    @Nullable
    String finding() {
        List<String> moved =
                lostAnywhere.stream().filter(missingAnywhere::contains).toList();
        return finding != null || moved.isEmpty()
                ? finding
                : "%s is stored in one object and expected in another".formatted(Text.line(moved));
    }

    /**
     * A name that the value still writes is derived from its fields. If it now comes out differently, that counts only
     * beside a missing field that today's code would have stored, as a getter may also depend on the time.
     */
    private void judge(
            Shape shape,
            Map<String, @Nullable Object> stored,
            Object value,
            Set<String> unread,
            List<Property> absent) {
        Map<String, @Nullable Object> written = written(value);
        unread.removeIf(name -> absent.stream() // it has arrived, through a setter, say, or is the default anyway
                .anyMatch(property -> Objects.equals(written.get(property.name()), stored.get(name))));
        List<String> unknown = unread.stream()
                .filter(name -> !written.containsKey(name) && !shape.has(name))
                .toList();
        List<String> changed = unread.stream()
                .filter(name -> written.containsKey(name) && !Objects.equals(written.get(name), stored.get(name)))
                .toList();
        List<String> lost = unknown.isEmpty() ? changed : unknown;
        List<String> missing = absent.stream()
                .filter(property -> written.containsKey(property.name()) || (property.written() && !unknown.isEmpty()))
                .map(Property::name)
                .toList();
        lostAnywhere.addAll(unknown);
        if (!lost.isEmpty() && !missing.isEmpty()) {
            finding = "%s has no field for the stored %s, and nothing is stored for its %s, which looks like a rename"
                    .formatted(value.getClass().getName(), Text.line(lost), Text.line(missing));
        }
    }

    private static boolean isMetadata(String name, Object value) {
        return value instanceof DomainEvent && name.equals(Binding.METADATA);
    }

    private Map<String, @Nullable Object> written(Object value) {
        try {
            return binding.fieldsOf(value);
        } catch (IOException | RuntimeException getterFailed) { // on the null in an added field, say
            return Map.of();
        }
    }
}
