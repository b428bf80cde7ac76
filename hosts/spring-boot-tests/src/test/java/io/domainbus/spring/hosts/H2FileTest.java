package io.domainbus.spring.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.jdbc.JdbcStores;
import java.nio.file.Path;
import org.h2.engine.Constants;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each version of Boot brings its own H2. */
class H2FileTest {
    @Test
    void aFileIsRefusedOnlyUnderAnH2ThatDoesNotRecoverFromACrash(@TempDir Path folder) {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:async:" + folder.resolve("app") + ";WRITE_DELAY=0");
        JdbcStores.Builder stores = JdbcStores.builder(source).codec(new NoEvents());

        Throwable refusal = catchThrowable(stores::build);

        if (Constants.VERSION.startsWith("2.5.")) {
            assertThat(refusal).hasMessageContaining("Use H2 2.4.240");
        } else {
            assertThat(refusal).isNull();
        }
    }

    /** The versions of Boot share no version of Jackson. */
    private static final class NoEvents implements EventCodec {
        @Override
        public EncodedEvent encode(DomainEvent event) {
            throw new UnsupportedOperationException();
        }

        @Override
        public DomainEvent decode(EncodedEvent encoded) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean knows(String name) {
            return false;
        }

        @Override
        public String contentType() {
            return "application/json";
        }
    }
}
