package io.domainbus.support;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The text of a handler's error, kept small. An outage leaves many errors that differ in little but their messages, so
 * the stack trace is cut into class names, messages and runs of frames, and equal pieces are held once.
 */
public final class PackedError {

    /** Makes an error of its parts. */
    public interface Maker<T> {
        T make(String handlerName, String eventName, UUID eventId, String type, String message, String stackTrace);
    }

    private final String handlerName;
    private final String eventName;
    private final UUID eventId;
    private final String type;
    private final String message;
    private final String[] stackTrace;

    public PackedError(
            String handlerName, String eventName, UUID eventId, String type, String message, String stackTrace) {
        this.handlerName = handlerName.intern();
        this.eventName = eventName.intern();
        this.eventId = eventId;
        this.type = type.intern();
        this.message = message.intern();
        this.stackTrace = cut(stackTrace);
    }

    public <T> T unpack(Maker<T> maker) {
        return maker.make(handlerName, eventName, eventId, type, message, String.join("", stackTrace));
    }

    private static String[] cut(String trace) {
        List<String> pieces = new ArrayList<>();
        for (int start = 0, end; start < trace.length(); start = end) {
            end = trace.startsWith("\n\t", start)
                    ? indexOrEnd(trace, "\nCaused by: ", start)
                    : Math.min(indexOrEnd(trace, "\n", start + 1), indexOrEnd(trace, ": ", start) + 2);
            pieces.add(trace.substring(start, end).intern());
        }
        return pieces.toArray(String[]::new);
    }

    private static int indexOrEnd(String text, String part, int from) {
        int index = text.indexOf(part, from);
        return index >= 0 ? index : text.length();
    }
}
