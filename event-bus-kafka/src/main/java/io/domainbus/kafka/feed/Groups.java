package io.domainbus.kafka.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.kafka.format.Escapes;
import java.util.UUID;

/**
 * Names a service's consumer groups, as in {@code shop.eu.mail}. A dot in a subscription's name is escaped, so the last one
 * always ends the service's name.
 *
 * @param service the name that the feed was given, which was the one group of release 0.1.0
 */
public record Groups(String service) {
    private static final int LONGEST_NAME = 200;

    /** Returns a subscription's group. No two names have the same. */
    String of(String subscription) {
        String name = Escapes.escape(subscription).replace(".", "%2E");
        if (name.length() > LONGEST_NAME) {
            name = name.substring(0, LONGEST_NAME) + "-" + UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
        }
        return prefix() + name;
    }

    boolean includes(String group) {
        return group.startsWith(prefix()) && group.indexOf('.', prefix().length()) < 0;
    }

    /** The consumer trims the name of its group, and the admin client does not. */
    String single() {
        return service.trim();
    }

    private String prefix() {
        return single() + ".";
    }
}
