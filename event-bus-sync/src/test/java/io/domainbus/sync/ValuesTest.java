package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValuesTest {
    private static final UpdateKey KEY = UpdateKey.of(7);

    @Test
    void updateKeysCompareByValue() {
        assertThat(UpdateKey.of(9)).isLessThan(UpdateKey.of(10));
        assertThat(UpdateKey.of(Long.MAX_VALUE - 1)).isLessThan(UpdateKey.of(Long.MAX_VALUE));
        assertThat(UpdateKey.of(Instant.EPOCH)).isLessThan(UpdateKey.of(Instant.EPOCH.plusNanos(1)));
        assertThat(UpdateKey.of("10")).isLessThan(UpdateKey.of("9"));
        assertThat(UpdateKey.of(7)).isEqualTo(KEY).hasSameHashCodeAs(KEY).isNotEqualTo(UpdateKey.of("7"));
    }

    @Test
    void anUpdateKeyIsNotTakenForAnotherKind() {
        assertThatIllegalStateException().isThrownBy(KEY::asInstant).withMessageContainingAll("Long", "7", "Instant");
        assertThatIllegalArgumentException().isThrownBy(() -> KEY.compareTo(UpdateKey.of("7")));
        assertThatIllegalArgumentException().isThrownBy(() -> UpdateKey.decode(""));
    }

    @Test
    void anEntityIsDeletedOnlyOnPurpose() {
        assertThat(Entity.of("a", KEY, "stale value", true)).isEqualTo(Entity.tombstone("a", KEY));
        assertThatNullPointerException()
                .isThrownBy(() -> Entity.of("a", KEY, null))
                .withMessageContaining("'a'");
        assertThatNullPointerException().isThrownBy(() -> Entity.of("a", KEY, null, false));
        assertThatNullPointerException()
                .isThrownBy(() -> Entity.of("a", null, "value"))
                .withMessageContaining("'a'");
    }

    @Test
    void aScheduleCannotBeABusyLoop() {
        assertThatIllegalArgumentException().isThrownBy(() -> Schedule.every(Duration.ZERO));
        assertThatIllegalArgumentException().isThrownBy(() -> Schedule.whenIdle(Duration.ofSeconds(-1)));
    }

    @Test
    void aRetryAfterInThePastIsNoPause() {
        assertThat(new RetryAfterException(Duration.ofSeconds(-3)).delay()).isZero();
    }

    @Test
    void anUpdateKeyComesBackFromItsText() {
        List<UpdateKey> keys = List.of(
                UpdateKey.of(-1), UpdateKey.of("-1"), UpdateKey.of(""), UpdateKey.of(Instant.ofEpochSecond(0, 1)));

        assertThat(keys.stream().map(UpdateKey::encode).map(UpdateKey::decode)).isEqualTo(keys);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> UpdateKey.decode(""))
                .withMessageContaining("not an encoded");
    }
}
