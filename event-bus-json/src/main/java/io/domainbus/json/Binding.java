package io.domainbus.json;

import io.domainbus.EventMetadata;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Member;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One mapper of one generation of Jackson. Safe to use from any thread, as are its readers and writers. */
public interface Binding {
    /** The field of an event that is stored beside the JSON and not in it. */
    String METADATA = "metadata";

    Generation generation();

    /** Returns whether the mapper has only Domainbus's settings, so that a class alone tells how it is mapped. */
    boolean isStandard();

    Writer writer(Class<?> type);

    /** Returns a reader that skips unknown fields. All readers apply {@link ScalarRule}. */
    Reader reader(Class<?> type);

    /**
     * Returns a reader for a plain type that fails at an unknown field. The result of a getter that has no field is not unknown.
     *
     * @param complete whether it also fails if nothing is stored for a record's component
     */
    Reader strictReader(Class<?> type, boolean complete);

    /** Returns a reader that shows the audit each JSON object that it binds to a class. */
    Reader auditedReader(Class<?> type, FieldAudit audit);

    /** Returns the JSON of any value. */
    String toJson(Object value);

    /** Returns the fields of the JSON object that a value is written as, as maps, lists and scalars. */
    Map<String, @Nullable Object> fieldsOf(Object value) throws IOException;

    /** Lets the change edit the data as Jackson's {@code ObjectNode}. */
    byte[] rewrite(byte[] data, Consumer<Object> change) throws IOException;

    /** Takes a field out of an {@code ObjectNode}. */
    void remove(Object tree, String field);

    /** Returns whether the value is one of Jackson's {@code JsonNode}s. */
    boolean isTree(Object value);

    /** Returns the module of Jackson's databind. */
    Module jackson();

    /** Makes the member accessible with Jackson's rights, since applications open their packages to Jackson. */
    void open(Member member);

    /** Takes apart what a reader or writer threw. */
    Fault faultOf(Exception failure);

    interface Writer {
        void write(Object value, OutputStream bytes) throws IOException;

        String write(Object value) throws IOException;
    }

    interface Reader {
        /** Reads an event, as if its metadata were the first field of the data. */
        @Nullable
        Object read(EventMetadata metadata, byte[] data) throws IOException;

        @Nullable
        Object read(String json) throws IOException;
    }

    /**
     * What Jackson could not do.
     *
     * @param path as in {@code .lines[2].sku}; empty if Jackson does not tell
     * @param unreadable the class for which Jackson found no way to make a value, if that is the fault
     */
    record Fault(
            String path, @Nullable String message, @Nullable Class<?> unreadable) {}
}
