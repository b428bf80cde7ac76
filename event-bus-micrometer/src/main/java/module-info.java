/** Meters and traces, through Micrometer. */
module io.domainbus.micrometer {
    requires transitive io.domainbus;
    requires transitive micrometer.core;
    requires transitive micrometer.observation;
    requires micrometer.commons;
    requires static org.jspecify;

    exports io.domainbus.micrometer;
}
