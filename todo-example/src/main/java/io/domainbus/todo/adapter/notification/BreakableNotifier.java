package io.domainbus.todo.adapter.notification;

import io.domainbus.support.Text;
import io.domainbus.todo.application.Notifier;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands in for a mail or chat service: it sends to the log, and fails while a visitor has it broken. */
public final class BreakableNotifier implements Notifier {
    private static final Logger log = LoggerFactory.getLogger(BreakableNotifier.class);

    private final BooleanSupplier broken;

    public BreakableNotifier(BooleanSupplier broken) {
        this.broken = broken;
    }

    @Override
    public void send(String message) throws IOException {
        if (broken.getAsBoolean()) {
            throw new IOException("The notification service is down, and did not send \"" + message + "\"");
        }
        log.info("{}", Text.line(message));
    }
}
