package io.domainbus.core.annotation.elsewhere;

import io.domainbus.Subscribe;
import io.domainbus.core.annotation.TodoEvent;

/** Has a handler that no class of another package can override. */
public class ForeignBase {
    public volatile int created;

    @Subscribe
    void on(TodoEvent.Created event) {
        created = 1;
    }
}
