package io.domainbus.json;

import org.junit.jupiter.api.Nested;

/** What holds on every binding. */
public abstract class CodecContract {
    protected abstract Codecs codecs();

    @Nested
    class Storing extends StoringRules {
        Storing() {
            super(codecs());
        }
    }

    @Nested
    class Writing extends WritingRules {
        Writing() {
            super(codecs());
        }
    }

    @Nested
    class Reading extends ReadingRules {
        Reading() {
            super(codecs());
        }
    }

    @Nested
    class PassingOn extends PassingOnRules {
        PassingOn() {
            super(codecs());
        }
    }

    @Nested
    class FirstRelease extends FirstReleaseRules {
        FirstRelease() {
            super(codecs());
        }
    }
}
