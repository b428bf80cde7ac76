package io.domainbus.json;

import io.domainbus.ValueCodec;
import io.domainbus.support.Checks;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The value codec behind both bindings. Safe to use from any thread. */
public final class JsonValueCodec implements ValueCodec {
    private final Binding binding;
    private final Comparison comparison;
    private final Map<Class<?>, StoredType> storedTypes = new ConcurrentHashMap<>();

    public JsonValueCodec(Binding binding) {
        this.binding = binding;
        this.comparison = new Comparison(binding);
    }

    @Override
    public <T> String encode(Class<T> type, T value) {
        Checks.notNull(value, "value");
        StoredType stored = storedType(type);
        String json = stored.write(writer -> writer.write(value));
        if (!stored.isPlain(value)) {
            stored.verify(value, new Json(json));
        }
        return json;
    }

    @Override
    @SuppressWarnings("unchecked") // Class.cast would refuse the box of a primitive
    public <T> T decode(Class<T> type, String json) {
        return (T) storedType(type)
                .read(new Json(json), "fetch the value again with resync()")
                .value();
    }

    @Override
    public boolean same(Class<?> type, String json, String other) {
        return json.equals(other) || comparison.same(decode(type, json), decode(type, other));
    }

    private StoredType storedType(Class<?> type) {
        return storedTypes.computeIfAbsent(type, unseen -> new StoredType(type, binding, comparison));
    }

    private record Json(String text) implements StoredType.Document {
        @Override
        public @Nullable Object readWith(Binding.Reader reader) throws IOException {
            return reader.read(text);
        }

        @Override
        public boolean isWrittenBy(Binding.Writer writer, Object value) throws IOException {
            return text.equals(writer.write(value));
        }
    }
}
