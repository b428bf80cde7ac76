package io.domainbus.benchmarks.durablesoak.audit;

/** How far a subscriber has come in an account: its last entry that counts. */
record Place(String subscriber, String account, long version, long started, long process) {
    static Place after(Entry entry) {
        return new Place(entry.subscriber(), entry.account(), entry.version(), entry.started(), entry.process());
    }
}
