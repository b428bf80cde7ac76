package io.domainbus.benchmarks.durablesoak;

import java.util.EnumSet;
import java.util.Set;

/** The databases that can be soaked. */
enum Store {
    POSTGRESQL,
    MARIADB,
    SQLITE,
    H2;

    /** A database that goes back cannot take its events back from Kafka, so the two are not combined. */
    Set<Fault> faults(boolean withKafka) {
        Set<Fault> faults = EnumSet.of(Fault.KILL, Fault.DEPLOY, Fault.FREEZE);
        if (this == POSTGRESQL || this == MARIADB) {
            faults.addAll(EnumSet.of(Fault.SILENCE, Fault.RESTART));
        }
        if (withKafka) {
            faults.add(Fault.BROKER_RESTART);
        } else if (this == POSTGRESQL) {
            faults.add(Fault.FAIL_OVER);
        }
        return faults;
    }
}
