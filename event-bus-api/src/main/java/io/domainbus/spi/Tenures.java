package io.domainbus.spi;

import java.util.List;

/** How a handler that takes effect once learns under which tenures its events were given to it. */
public final class Tenures {
    /** Those of the call that each thread is making. */
    public static final ThreadLocal<List<Tenure>> CURRENT = ThreadLocal.withInitial(List::of);

    private Tenures() {}
}
