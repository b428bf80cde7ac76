package io.domainbus.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A decoded event that is encoded again, for a dead letter or a topic, keeps what was stored and stays itself. */
abstract class PassingOnRules extends Scenario {
    PassingOnRules(Codecs codecs) {
        super(codecs);
    }

    abstract static class Base implements DomainEvent {
        private final EventMetadata metadata;

        Base(EventMetadata metadata) {
            this.metadata = metadata;
        }

        @Override
        public EventMetadata metadata() {
            return metadata;
        }
    }

    /** A generated equals leaves the base class out. This one fails if it is asked at all. */
    @EventName(value = "paid", formerly = "settled")
    static final class Paid extends Base {
        long cents;

        public Paid(EventMetadata metadata, long cents) {
            super(metadata);
            this.cents = cents;
        }

        public boolean isFree() {
            return cents == 0;
        }

        @Override
        public boolean equals(Object other) {
            throw new AssertionError("equals");
        }

        @Override
        public int hashCode() {
            throw new AssertionError("hashCode");
        }
    }

    @Test
    void eventsWithTheSameValuesAreNotTakenForEachOther() {
        EventCodec codec = codecs.of(Paid.class);
        EncodedEvent first = stored("paid", "{\"cents\":999,\"newer\":1}");
        EncodedEvent second = stored("paid", "{\"cents\":999,\"newer\":2}");
        List<DomainEvent> decoded = List.of(codec.decode(first), codec.decode(second));
        EventMetadata other = EventMetadata.of("order-2", 1);

        assertThat(codec.encode(new Paid(other, 999)).metadata()).isEqualTo(other);
        assertThat(decoded.stream().map(codec::encode)).containsExactly(first, second);
    }

    @Test
    void anEventThatWasModifiedIsEncodedAsItIsNow() {
        EventCodec codec = codecs.of(Paid.class);
        Paid paid = (Paid) codec.decode(stored("paid", "{\"cents\":999,\"newer\":1}"));

        paid.cents = 0;

        assertThat(codec.encode(paid)).isEqualTo(stored("paid", "{\"cents\":0,\"free\":true}"));
    }

    @Test
    void anUpcastEventIsPassedOnInItsNewShapeWithWhatIsUnknown() {
        EventCodec codec = codecs.upcasting(codecs.of(Paid.class), "settled", json -> json.replace("sum", "cents"));

        assertThat(codec.encode(codec.decode(stored("settled", "{\"sum\":9,\"other\":1}"))))
                .isEqualTo(stored("paid", "{\"cents\":9,\"other\":1}"));
    }

    @Test
    void aStoredEventThatWouldBeRefusedTodayCanStillBecomeADeadLetter() {
        EventCodec codec = codecs.of(WritingRules.Greeted.class);
        EncodedEvent old = stored("e", "{\"name\":\"Dear Ann\"}");

        assertThat(codec.encode(codec.decode(old))).isEqualTo(old);
    }
}
