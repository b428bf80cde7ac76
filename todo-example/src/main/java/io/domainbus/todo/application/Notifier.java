package io.domainbus.todo.application;

import java.io.IOException;

/** The port that tells people. It may be slow, and may fail. */
public interface Notifier {
    void send(String message) throws IOException;
}
