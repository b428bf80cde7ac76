package io.domainbus.kafka.feed;

import io.domainbus.kafka.client.Topic;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log lines of a feed, or of one subscription in it, each of which says which it is. */
final class FeedLog {
    private static final Logger LOG = LoggerFactory.getLogger("io.domainbus.kafka.KafkaFeed");

    private final String feed;

    FeedLog(Topic topic, String group) {
        feed = "Feed '" + Text.line(group) + "' of " + topic;
    }

    FeedLog(Topic topic, String group, String subscription) {
        feed = "Subscription '" + Text.line(subscription) + "' in feed '" + Text.line(group) + "' of " + topic;
    }

    void info(String news) {
        LOG.info("{} {}", feed, news);
    }

    void warn(String news) {
        LOG.warn("{} {}", feed, news);
    }

    void warn(String news, Throwable cause) {
        LOG.warn("{} {}: {}", feed, news, Failures.summary(cause));
    }

    void error(String news) {
        LOG.error("{} {}", feed, news);
    }

    void error(String news, Throwable cause) {
        LOG.error("{} {}: {}", feed, news, Failures.stackTrace(cause));
    }
}
