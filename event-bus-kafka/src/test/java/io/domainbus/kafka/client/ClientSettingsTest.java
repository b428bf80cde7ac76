package io.domainbus.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClientSettingsTest {
    @Test
    void aSettingThatKeepsTheGuaranteesIsTakenHoweverItIsSpelled() {
        ClientSettings settings = ClientSettings.NONE
                .withProducer("acks", -1)
                .withProducer("enable.idempotence", " TRUE ")
                .withProducer("retries", 10)
                .withConsumer("enable.auto.commit", false)
                .withConsumer("session.timeout.ms", 45_000);

        assertThat(settings.producer()).containsEntry("retries", 10).doesNotContainKey("session.timeout.ms");
        assertThat(settings.consumer("group")).containsEntry("session.timeout.ms", 45_000);
    }

    @Test
    void theDefaultDeliveryTimeoutMakesRoomForTheUsersOtherTimes() {
        assertThat(ClientSettings.NONE.producer()).containsEntry("delivery.timeout.ms", "30000");
        assertThat(ClientSettings.NONE.withProducer("linger.ms", "20").producer())
                .containsEntry("delivery.timeout.ms", "30020");
    }
}
