/** Events across machines, over Kafka. */
module io.domainbus.kafka {
    requires transitive io.domainbus;
    requires kafka.clients;
    requires org.slf4j;
    requires static com.google.errorprone.annotations;
    requires static org.jspecify;

    exports io.domainbus.kafka;

    // A consumer makes its partition assignor by reflection.
    opens io.domainbus.kafka.client to
            kafka.clients;
}
