package io.domainbus.vertx.elsewhere;

import io.domainbus.Subscribe;
import io.domainbus.vertx.TodoEvent;

/** Has a handler that no class of another package can override. */
public class ForeignBase {
    public volatile int created;

    @Subscribe
    void on(TodoEvent.Created event) {
        created = 1;
    }
}
