package io.domainbus.contract;

import io.domainbus.EventBus;
import org.junit.jupiter.api.Nested;

/**
 * What every {@link EventBus} promises, on real threads or on one, in real time or virtual. An adapter with threads also
 * runs {@link ThreadContract}, and one whose clock a test can drive runs {@link TimingContract}.
 */
public abstract class EventBusContract {
    protected abstract BusFixture newFixture();

    @Nested
    class Accounting extends AccountingRules {
        Accounting() {
            super(newFixture());
        }
    }

    @Nested
    class Routing extends RoutingRules {
        Routing() {
            super(newFixture());
        }
    }

    @Nested
    class Batching extends BatchRules {
        Batching() {
            super(newFixture());
        }
    }

    @Nested
    class Order extends OrderRules {
        Order() {
            super(newFixture());
        }
    }

    @Nested
    class BoundedBuffer extends BoundedBufferRules {
        BoundedBuffer() {
            super(newFixture());
        }
    }

    @Nested
    class LossyBuffer extends LossyBufferRules {
        LossyBuffer() {
            super(newFixture());
        }
    }

    @Nested
    class BackPressure extends BackPressureRules {
        BackPressure() {
            super(newFixture());
        }
    }

    @Nested
    class Failure extends FailureRules {
        Failure() {
            super(newFixture());
        }
    }

    @Nested
    class Inline extends InlineRules {
        Inline() {
            super(newFixture());
        }
    }

    @Nested
    class Deduplication extends DeduplicationRules {
        Deduplication() {
            super(newFixture());
        }
    }

    @Nested
    class Contexts extends ContextRules {
        Contexts() {
            super(newFixture());
        }
    }

    @Nested
    class Shares extends ShareRules {
        Shares() {
            super(newFixture());
        }
    }

    @Nested
    class Continuations extends ContinuationRules {
        Continuations() {
            super(newFixture());
        }
    }

    @Nested
    class Subscribing extends SubscribingRules {
        Subscribing() {
            super(newFixture());
        }
    }

    @Nested
    class Interceptors extends InterceptorRules {
        Interceptors() {
            super(newFixture());
        }
    }

    @Nested
    class Headers extends HeaderRules {
        Headers() {
            super(newFixture());
        }
    }

    @Nested
    class DeadLettering extends DeadLetterRules {
        DeadLettering() {
            super(newFixture());
        }
    }

    @Nested
    class Redrive extends RedriveRules {
        Redrive() {
            super(newFixture());
        }
    }

    @Nested
    class Stalled extends StalledRules {
        Stalled() {
            super(newFixture());
        }
    }

    @Nested
    class Close extends CloseRules {
        Close() {
            super(newFixture());
        }
    }

    @Nested
    class SubscriptionClose extends SubscriptionCloseRules {
        SubscriptionClose() {
            super(newFixture());
        }
    }

    @Nested
    class Settlement extends SettlementRules {
        Settlement() {
            super(newFixture());
        }
    }
}
