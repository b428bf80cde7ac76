package io.domainbus.jackson3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jackson.JacksonValueCodec;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonNaming;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Each codec honours its own Jackson's databind annotations, and refuses the other's. */
class AnnotationsTest {
    private final EventMetadata metadata = EventMetadata.of("order-1", 1);

    static final class Mask extends ValueSerializer<String> {
        @Override
        public void serialize(String card, JsonGenerator json, SerializationContext context) {
            json.writeString("****" + card.substring(card.length() - 4));
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @JacksonAnnotationsInside
    @JsonSerialize(using = Mask.class)
    @interface Masked {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(Card.class))
    interface Payment {}

    record Card(@Masked String number) implements Payment {}

    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    record Charge(@JsonSerialize(using = Mask.class) String cardNumber) {}

    @EventName("charged")
    record Charged(EventMetadata metadata, Map<String, List<Charge>> charges) implements DomainEvent {}

    @EventName("paid")
    record Paid(EventMetadata metadata, Payment payment) implements DomainEvent {}

    @Test
    void jackson2RefusesATypeThatHoldsAnAnnotationOfJackson3() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JacksonEventCodec.of(Charged.class))
                .withMessageContainingAll("Charge", "Jackson 3's @JsonNaming", "event-bus-jackson3");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JacksonValueCodec.standard().encode(Charge.class, new Charge("4111111111111111")))
                .withMessageContaining("event-bus-jackson3");
    }

    @Test
    void alsoInABundleOnAClassThatNoFieldDeclares() {
        EventCodec codec = JacksonEventCodec.of(Paid.class);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> codec.encode(new Paid(metadata, new Card("4111111111111111"))))
                .withMessageContainingAll("Card.number", "@JsonSerialize");
    }

    @Test
    void jackson3HonoursThemAndSoNeverStoresTheWholeNumber() {
        EventCodec codec = Jackson3EventCodec.of(Charged.class);

        assertThat(codec.encode(charged("****1111")).data())
                .asString(UTF_8)
                .isEqualTo("{\"charges\":{\"a\":[{\"card_number\":\"****1111\"}]}}");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> codec.encode(charged("4111111111111111")))
                .withMessageContainingAll("charges[a][0].cardNumber", "serializer", "before you build")
                .withMessageNotContaining("4111");
    }

    @EventName("old")
    record Old(
            EventMetadata metadata,

            @com.fasterxml.jackson.databind.annotation.JsonSerialize(
                    using = com.fasterxml.jackson.databind.ser.std.ToStringSerializer.class)
            long id)
            implements DomainEvent {}

    @Test
    void jackson3RefusesAnAnnotationOfJackson2() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Jackson3EventCodec.of(Old.class))
                .withMessageContainingAll("Old.id", "Jackson 2's @JsonSerialize", "tools.jackson.databind.annotation");
    }

    @EventName("both")
    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    @com.fasterxml.jackson.databind.annotation.JsonNaming(
            com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy.class)
    record Both(EventMetadata metadata, int inDays) implements DomainEvent {}

    @Test
    void aTypeWithBothTwinsServesBothCodecs() {
        Both event = new Both(metadata, 2);
        EncodedEvent stored = JacksonEventCodec.of(Both.class).encode(event);

        assertThat(stored.data()).asString(UTF_8).isEqualTo("{\"in_days\":2}");
        assertThat(Jackson3EventCodec.of(Both.class).decode(stored)).isEqualTo(event);
    }

    @EventName("raw")
    record Raw(EventMetadata metadata, ObjectNode body) implements DomainEvent {}

    @Test
    void aTreeIsKeptAsTheJsonThatItStandsForByItsOwnJacksonAlone() {
        Raw event = new Raw(metadata, JsonMapper.shared().createObjectNode().put("id", 5L));
        EventCodec codec = Jackson3EventCodec.of(Raw.class);

        assertThat(((Raw) codec.decode(codec.encode(event))).body()).hasToString("{\"id\":5}");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JacksonEventCodec.of(Raw.class).encode(event));
    }

    private Charged charged(String number) {
        return new Charged(metadata, Map.of("a", List.of(new Charge(number))));
    }
}
