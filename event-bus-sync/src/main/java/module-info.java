/** Mirrors a backend's entities into a local store, and publishes what each batch changed. */
module io.domainbus.sync {
    requires transitive io.domainbus;
    requires org.slf4j;
    requires static org.jspecify;
    requires static com.google.errorprone.annotations;

    exports io.domainbus.sync;

    provides io.domainbus.spi.LibraryEvents with
            io.domainbus.sync.provider.SyncEvents;
}
