package io.domainbus.kafka.client;

import io.domainbus.EventBusException;
import io.domainbus.kafka.format.RecordFormat;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Where the events are, how to connect to it, and how they are written there. */
public record Topic(String name, String servers, ClientSettings settings, RecordFormat format) {
    public Producer<String, byte[]> newProducer() {
        return client(
                () -> new KafkaProducer<>(settings.producer(), new StringSerializer(), new ByteArraySerializer()));
    }

    public Consumer<byte[], byte[]> newConsumer(@Nullable String group, Versions versions) {
        Map<String, Object> all = settings.consumer(group);
        all.put(Versions.SETTING, versions);
        return newConsumer(all);
    }

    /** Returns a consumer that cannot take the fixed place of a member of the group. */
    public Consumer<byte[], byte[]> newGuest(String group) {
        Map<String, Object> all = settings.consumer(group);
        all.remove("group.instance.id");
        return newConsumer(all);
    }

    private Consumer<byte[], byte[]> newConsumer(Map<String, Object> all) {
        return client(() -> new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    Admin newAdmin() {
        return client(() -> Admin.create(settings.admin()));
    }

    private <T> T client(Supplier<T> constructor) {
        try {
            return constructor.get();
        } catch (KafkaException failure) {
            // The outer message is only "Failed to construct kafka consumer".
            Throwable reason = failure.getCause() != null ? failure.getCause() : failure;
            throw new EventBusException("Cannot make a client for " + this + ": " + Failures.summary(reason), failure);
        }
    }

    @Override
    public String toString() {
        return "topic '" + name + "' at " + Text.line(servers);
    }
}
