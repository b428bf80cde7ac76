package io.domainbus.todo.application;

/** The port of the switch with which a visitor breaks the notification service, for all origins at once. */
public interface Outage {
    boolean isOn();

    void set(boolean on);
}
