package io.domainbus.console.api;

import io.domainbus.EventBus;
import io.domainbus.console.http.Router;
import io.domainbus.support.CleanThreads;
import java.util.concurrent.ThreadFactory;

/** Puts the parts of the API together, and names their routes. */
public final class Api implements AutoCloseable {
    private final History history;
    private final Redrives redrives;

    public Api(Router router, EventBus bus, boolean showsPayloads, boolean readOnly) {
        CleanThreads clean = new CleanThreads();
        ThreadFactory daemons = task -> {
            Thread thread = clean.newThread("domainbus-console-work", task);
            thread.setDaemon(true);
            return thread;
        };
        history = new History(bus, daemons);
        redrives = new Redrives(daemons);
        Status status = new Status(bus, history, redrives, readOnly);
        Letters letters = new Letters(bus, showsPayloads);
        Actions actions = new Actions(bus, redrives);

        String one = "api/subscriptions/{subscription}";
        router.add("GET api/health", call -> status.health());
        router.add("GET api/overview?since", status::overview);
        router.add("GET api/sources", call -> status.sources());
        router.add("GET api/subscriptions", call -> status.subscriptions());
        router.add("GET " + one, status::subscription);

        router.add("GET api/letters?search&limit", letters::searchAll);
        router.add("GET " + one + "/errors?limit", letters::errors);
        router.add("GET " + one + "/letters?error&aggregate&search&after&limit", letters::list);
        router.add("GET " + one + "/letters/{event}?after&limit", letters::one);

        router.add("POST " + one + "/redrive?error&aggregate", actions::redrive);
        router.add("POST " + one + "/letters/{event}/redrive", actions::redriveAggregateOfLetter);
        router.add("POST " + one + "/letters/{event}/discard", actions::discard);
        router.add("POST " + one + "/retire", actions::retire);
        router.add("POST " + one + "/replay?from", actions::replay);
        router.add("GET api/redrives/{id}", actions::progress);
        router.add("POST api/redrives/{id}/stop", actions::stop);
    }

    @Override
    public void close() {
        history.close();
        redrives.close();
    }
}
