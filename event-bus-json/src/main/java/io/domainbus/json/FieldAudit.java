package io.domainbus.json;

import io.domainbus.DomainEvent;
import io.domainbus.support.Text;
import java.io.IOException;
import java.util.ArrayList;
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
    public record Shape(List<Property> properties, Set<String> ignored) {}

    /** A name in a class's JSON, and the others under which it is read. One that is only written is a getter's. */
    public record Property(String name, List<String> aliases, boolean read, boolean written) {}

    private final Binding binding;
    private final Set<String> lostAnywhere = new TreeSet<>();
    private final Set<String> missingAnywhere = new HashSet<>();
    private @Nullable String finding;

    FieldAudit(Binding binding) {
        this.binding = binding;
    }

    /** Compares one stored object with the value that was made of it. */
    public void visit(Shape shape, Map<String, @Nullable Object> stored, Object value) {
        Set<String> lost = new TreeSet<>(stored.keySet());
        lost.removeIf(name -> stored.get(name) == null || (value instanceof DomainEvent && name.equals(Binding.METADATA)));
        lost.removeAll(shape.ignored());
        List<String> missing = new ArrayList<>();
        Set<String> computed = new HashSet<>();
        for (Property property : shape.properties()) {
            if (!property.read()) {
                computed.add(property.name());
                continue;
            }
            lost.remove(property.name());
            property.aliases().forEach(lost::remove);
            if (property.written()
                    && !shape.ignored().contains(property.name())
                    && !property.name().contains("$") // a generated builder's bookkeeping
                    && !stored.containsKey(property.name())
                    && property.aliases().stream().noneMatch(stored::containsKey)) {
                missing.add(property.name());
            }
        }
        missingAnywhere.addAll(missing);
        if (!lost.isEmpty()) {
            judge(value, stored, lost, missing, computed);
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
            Object value,
            Map<String, @Nullable Object> stored,
            Set<String> lost,
            List<String> missing,
            Set<String> computed) {
        Map<String, @Nullable Object> written = written(value);
        List<String> changed = lost.stream()
                .filter(name -> written.containsKey(name) && !Objects.equals(written.get(name), stored.get(name)))
                .toList();
        lost.removeIf(name -> written.containsKey(name) || computed.contains(name));
        lostAnywhere.addAll(lost);
        if (lost.isEmpty()) {
            lost.addAll(changed);
            missing.retainAll(written.keySet());
        }
        if (!lost.isEmpty() && !missing.isEmpty()) {
            finding = "%s has no field for the stored %s, and nothing is stored for its %s, which looks like a rename"
                    .formatted(value.getClass().getName(), Text.line(lost), Text.line(missing));
        }
    }

    private Map<String, @Nullable Object> written(Object value) {
        try {
            return binding.fieldsOf(value);
        } catch (IOException | RuntimeException getterFailed) { // on the null in an added field, say
            return Map.of();
        }
    }
}
