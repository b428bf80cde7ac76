package io.domainbus.json;

import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes and reads the values of one class, and throws a {@link Refusal} rather than change one. Thread-safe. */
final class StoredType {
    /** Stored JSON, in the form that an event's or a value's takes. */
    interface Document {
        @Nullable
        Object readWith(Binding.Reader reader) throws IOException;

        /** Returns whether writing the value gives this very JSON. */
        boolean isWrittenBy(Binding.Writer writer, Object value) throws IOException;
    }

    interface Writing<D> {
        D with(Binding.Writer writer) throws IOException;
    }

    /** A value is whole if it is known to write all that it was read from. */
    record Read(Object value, boolean whole) {}

    private static final int MAX_PATH = 120;

    private final Class<?> type;
    private final Binding binding;
    private final Comparison comparison;
    private final Binding.Writer writer;
    private final Binding.Reader reader;
    private final Binding.Reader strictReader;
    private final Optional<Plain.Test> plain;

    StoredType(Class<?> type, Binding binding, Comparison comparison) {
        this.type = type;
        this.binding = binding;
        this.comparison = comparison;
        binding.generation().requireUnderstoodThroughout(type);
        this.writer = binding.writer(type);
        this.reader = binding.reader(type);
        // A getter's stored result may be that of a field which has since been renamed, and is then missing.
        this.strictReader = binding.strictReader(
                type,
                Classes.reachableFrom(type).stream()
                        .flatMap(Classes::getters)
                        .findAny()
                        .isPresent());
        this.plain = Plain.of(type, binding, comparison);
    }

    <D> D write(Writing<D> writing) {
        try {
            return writing.with(writer);
        } catch (IOException | RuntimeException failure) {
            throw explain(
                    failure,
                    "cannot be written",
                    "Keep only data there, with no cycle and no null as a map's key. If that is a getter which only computes, give it @JsonIgnore.");
        }
    }

    /** Returns whether the value is known to come back unchanged, without a trial. */
    boolean isPlain(Object value) {
        return plain.isPresent() && plain.get().passes(value);
    }

    /** Refuses the value unless the JSON that was just written for it reads back the same. */
    void verify(Object value, Document written) {
        try {
            Object copy = present(written.readWith(reader));
            Difference difference = comparison.between(value, copy);
            if (difference != null) {
                throw new Refusal(
                        "%s %s. %s".formatted(place(difference.path()), difference.problem(), difference.fix()));
            }
            audit(written, copy);
        } catch (IOException | RuntimeException failure) {
            throw explain(failure, "could not be read back", fixFor(binding.faultOf(failure)));
        }
    }

    /** The remedy says how the application can make stored JSON fit today's class. */
    Read read(Document stored, String remedy) {
        if (plain.isPresent()) {
            try {
                return new Read(present(stored.readWith(strictReader)), true);
            } catch (IOException | RuntimeException unusual) {
                // The class has changed, or the JSON is bad. The slow way tells which.
            }
        }
        try {
            return audit(stored, present(stored.readWith(reader)));
        } catch (IOException | RuntimeException failure) {
            throw explain(failure, "cannot be read", "If the class has changed, " + remedy + ".");
        }
    }

    /** Looks for a renamed field, unless the value would write exactly what it was read from. */
    private Read audit(Document stored, Object value) throws IOException {
        if (writesAgain(value, stored)) {
            return new Read(value, true);
        }
        FieldAudit audit = new FieldAudit(binding);
        stored.readWith(binding.auditedReader(type, audit));
        String finding = audit.finding();
        if (finding != null) {
            throw new IOException(finding + ". A renamed field needs a @JsonAlias, and a removed one can be named in"
                    + " @JsonIgnoreProperties");
        }
        return new Read(value, false);
    }

    private boolean writesAgain(Object value, Document stored) {
        try {
            return stored.isWrittenBy(writer, value);
        } catch (IOException | RuntimeException getterFailed) {
            return false;
        }
    }

    private static Object present(@Nullable Object value) throws IOException {
        if (value == null) {
            throw new IOException("the JSON is null");
        }
        return value;
    }

    private Refusal explain(Exception failure, String problem, String fix) {
        for (Throwable cause : Failures.chain(failure)) {
            if (cause instanceof Refusal refusal) {
                return refusal;
            }
        }
        Binding.Fault fault = binding.faultOf(failure);
        Class<?> unreadable = fault.unreadable();
        String place = fault.path().isEmpty() && unreadable != null ? fieldOf(unreadable) : place(fault.path());
        String message =
                Objects.requireNonNullElse(fault.message(), failure.getClass().getName());
        return new Refusal("%s %s (%s). %s".formatted(place, problem, Text.line(message), fix), failure);
    }

    private static String fixFor(Binding.Fault fault) {
        Class<?> unreadable = fault.unreadable();
        String message = String.valueOf(fault.message());
        if (message.contains("Key deserializer")) {
            return Difference.inKeys().fix();
        } else if (message.contains(SizeRule.MERGES)) {
            return Difference.inSize().fix();
        } else if (unreadable != null && Modifier.isAbstract(unreadable.getModifiers())) {
            return "Declare the field with a concrete class, or give " + unreadable.getSimpleName()
                    + " @JsonTypeInfo(use = NAME) and @JsonSubTypes.";
        } else if (unreadable != null || message.contains("Creator")) {
            return "Use a record, or a class with a public constructor that takes its fields and is compiled with"
                    + " -parameters, or a @JsonCreator.";
        }
        return "Keep the value in a simpler type, such as String, or give its class a deserializer that reads it.";
    }

    private String place(String path) {
        return type.getSimpleName() + Text.line(Text.clip(path, MAX_PATH));
    }

    /** Jackson gives no path for a class that it rejects before reading, which is most often a map's key. */
    private String fieldOf(Class<?> rejected) {
        return Classes.reachableFrom(type).stream()
                .flatMap(owner -> Classes.state(owner).stream())
                .filter(field -> Classes.mentionedBy(field.getGenericType()).anyMatch(rejected::equals))
                .min(Comparator.comparing((Field field) -> !Map.class.isAssignableFrom(field.getType())))
                .map(field -> field.getDeclaringClass().getSimpleName() + "." + field.getName())
                .orElse(type.getSimpleName());
    }
}
