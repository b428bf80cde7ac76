package io.domainbus.jdbc;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** What the library logs until this is closed, except on those of its threads that an earlier test has yet to end. */
final class LogLines implements AutoCloseable {
    private final Logger logger = (Logger) LoggerFactory.getLogger("io.domainbus");
    private final Set<Thread> leftOver = Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("domainbus-"))
            .collect(Collectors.toSet());
    private final ListAppender<ILoggingEvent> lines = new ListAppender<>() {
        @Override
        protected void append(ILoggingEvent line) {
            if (!leftOver.contains(Thread.currentThread())) {
                super.append(line);
            }
        }
    };

    LogLines() {
        lines.list = new CopyOnWriteArrayList<>();
        lines.start();
        logger.addAppender(lines);
    }

    List<String> all() {
        return lines.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }

    /** Returns whether one line has all these parts. */
    boolean has(String... parts) {
        return all().stream().anyMatch(line -> Stream.of(parts).allMatch(line::contains));
    }

    @Override
    public void close() {
        logger.detachAppender(lines);
    }
}
