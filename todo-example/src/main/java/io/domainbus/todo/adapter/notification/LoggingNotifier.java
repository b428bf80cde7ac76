package io.domainbus.todo.adapter.notification;

import io.domainbus.support.Text;
import io.domainbus.todo.application.Notifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends notifications to the log. */
public final class LoggingNotifier implements Notifier {
    private static final Logger log = LoggerFactory.getLogger(LoggingNotifier.class);

    @Override
    public void send(String message) {
        log.info("{}", Text.line(message));
    }
}
