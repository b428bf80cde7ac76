package io.domainbus.spring.autoconfigure;

import io.domainbus.spring.subscribe.DefaultProperties;
import io.domainbus.spring.subscribe.SubscriptionProperties;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The starter's properties.
 *
 * @param durable Whether events go through the outbox. By default they do if there is a DataSource.
 * @param eventPackages Packages to search for events, beside the application's own.
 * @param publishTimeout How long a call waits for room in a bounded buffer.
 * @param unwellAfter How long a call may run, an event wait or a source fail before the health objects.
 * @param shutdownGrace How long handlers may go on once the application stops.
 * @param defaults The buffer and the retry policy of the subscriptions that set none.
 * @param subscriptions Options by the subscription's name, each in place of the element of EventSubscriber that it is named after.
 * @param jdbc The outbox and the other tables.
 * @param console The console behind Actuator.
 */
@ConfigurationProperties(prefix = "domainbus", ignoreUnknownFields = false)
public record DomainbusProperties(
        @Nullable Boolean durable,
        @DefaultValue List<String> eventPackages,
        @DefaultValue("30s") Duration publishTimeout,
        @DefaultValue("30s") Duration unwellAfter,
        @DefaultValue("10s") Duration shutdownGrace,
        @DefaultValue @NestedConfigurationProperty DefaultProperties defaults,
        @DefaultValue Map<String, SubscriptionProperties> subscriptions,
        @DefaultValue Jdbc jdbc,
        @DefaultValue Console console) {

    public DomainbusProperties {
        Checks.notNegative(publishTimeout, "domainbus.publish-timeout");
        Checks.positive(unwellAfter, "domainbus.unwell-after");
        Checks.notNegative(shutdownGrace, "domainbus.shutdown-grace");
    }

    /**
     * The settings of the stores.
     *
     * @param dataSource The name of the DataSource bean that has the tables. By default it is the only or the primary one.
     * @param schema The schema of the tables. By default it is the connection's own.
     * @param tablePrefix What the tables' names start with.
     * @param migrate Whether to create and upgrade the tables. If not, their version is only checked.
     * @param pollInterval How soon the relay finds events that did not wake it, such as another instance's.
     * @param maxInFlight How many events each subscription holds in memory.
     * @param retention How long an event stays in the log after every subscription has passed it.
     * @param processedRetention How long an event is remembered as processed.
     */
    public record Jdbc(
            @Nullable String dataSource,
            @Nullable String schema,
            @DefaultValue("domainbus_") String tablePrefix,
            @DefaultValue("true") boolean migrate,
            @DefaultValue("200ms") Duration pollInterval,
            @DefaultValue("1024") int maxInFlight,
            @DefaultValue("1h") Duration retention,
            @DefaultValue("7d") Duration processedRetention) {}

    /**
     * The settings of the console.
     *
     * @param showPayloads Whether the console shows what the events of dead letters hold.
     */
    public record Console(@DefaultValue("false") boolean showPayloads) {}
}
