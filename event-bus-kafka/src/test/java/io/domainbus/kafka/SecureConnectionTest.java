package io.domainbus.kafka;

import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.EventBus;
import io.domainbus.EventBusException;
import io.domainbus.localkafka.LocalKafka;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class SecureConnectionTest extends BrokerTest {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String STORE_PASSWORD = "for-this-test";

    @Test
    void tlsAndSaslSettingsReachBothClientsAndAWrongPasswordIsSaidToBeOne() throws Exception {
        String keys = makeKeys();
        LocalKafka secure = closing(LocalKafka.start(Map.of(
                "listener.security.protocol.map",
                "CLIENT:SASL_SSL,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms",
                "PLAIN",
                "listener.name.client.plain.sasl.jaas.config",
                LOGIN + "user_service=\"right\";",
                "ssl.keystore.location",
                keys,
                "ssl.keystore.password",
                STORE_PASSWORD)));
        secure.createTopic(topic, 1, Map.of());
        Queue<Step> handled = new ConcurrentLinkedQueue<>();
        Queue<String> log = feedLog();
        EventBus bus = bus();
        bus.subscribe(Step.class, named("all"), handled::add);

        try (KafkaEvents mistaken = connect(secure, keys, "mistyped")) {
            mistaken.feed(group, bus);
            assertThatThrownBy(() -> mistaken.publisher().publish(Step.of("a", 1)))
                    .isInstanceOf(EventBusException.class)
                    .hasMessageContaining("Invalid username or password");
            eventually(() -> assertThat(log).anyMatch(line -> line.contains("Invalid username or password")));
        }
        try (KafkaEvents kafka = connect(secure, keys, "right")) {
            kafka.feed(group, bus);
            kafka.publisher().publish(Step.of("a", 2));
            eventually(() -> assertThat(handled).map(Step::label).containsExactly("a:2"));
        }

        assertThat(log).noneMatch(line -> line.contains("mistyped"));
    }

    private KafkaEvents connect(LocalKafka secure, String trustStore, String password) {
        KafkaEvents.Builder builder = builder().bootstrapServers(secure.servers());
        String login = LOGIN + "username=\"service\" password=\"" + password + "\";";
        String trustStorePassword = STORE_PASSWORD;
        // The example in docs/kafka.md.
        builder.property("security.protocol", "SASL_SSL")
                .property("sasl.mechanism", "PLAIN")
                .property("sasl.jaas.config", login)
                .property("ssl.truststore.location", trustStore)
                .property("ssl.truststore.password", trustStorePassword)
                .producerProperty("compression.type", "gzip");
        return builder.build();
    }

    private String makeKeys() throws Exception {
        String keys = folder.resolve("broker.p12").toString();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "SAN=ip:127.0.0.1"));
        command.addAll(List.of("-keystore", keys, "-storepass", STORE_PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        assertThat(keytool.waitFor()).isZero();
        return keys;
    }
}
