package io.domainbus.todo.adapter.http;

import static io.domainbus.todo.adapter.http.Replies.json;

import io.domainbus.BufferPolicy;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.todo.application.ChangeFeed;
import io.domainbus.todo.domain.TodoEvent;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The change feed: pages in both directions, and a tail. An event only tells the tails to read on, so the latest is as
 * good as a thousand, and the buffer is a sliding one that holds one.
 */
@EventSubscriber(name = "feed-tails", onEveryInstance = true, buffer = BufferPolicy.Kind.SLIDING, capacity = 1)
public final class ChangeFeedApi implements Routes {
    static final int PAGE_SIZE = 200;

    private final Set<Tail> tails = ConcurrentHashMap.newKeySet();
    private final ChangeFeed feed;

    public ChangeFeedApi(ChangeFeed feed) {
        this.feed = feed;
    }

    @Override
    public void addTo(Router router) {
        router.get("/api/changes").handler(json(200, this::page));
        router.get("/api/changes/tail")
                .handler(request -> request.vertx()
                        .executeBlocking(() -> cursor(request, "after", 0), false)
                        .onSuccess(after -> follow(request, after))
                        .onFailure(request::fail));
    }

    @Subscribe
    void on(TodoEvent event) {
        tails.forEach(Tail::wake);
    }

    public int tails() {
        return tails.size();
    }

    private List<ChangeFeed.Entry> page(RoutingContext request) {
        if (!request.queryParams().contains("before")) {
            return feed.after(cursor(request, "after", 0), PAGE_SIZE);
        }
        if (request.queryParams().contains("after")) {
            throw new HttpException(400, "Give 'after' or 'before', not both");
        }
        return feed.before(cursor(request, "before", Long.MAX_VALUE), PAGE_SIZE);
    }

    private void follow(RoutingContext request, long after) {
        EventStream stream = new EventStream(request);
        Tail tail = new Tail(feed, stream, request.vertx().getOrCreateContext(), after);
        tails.add(tail);
        stream.start(tail::wake, () -> tails.remove(tail));
    }

    /** A reader that names the todo it saw at the revision learns if the database has been replaced since. */
    private long cursor(RoutingContext request, String direction, long edge) {
        long revision = Query.number(request, direction, edge);
        String id = request.queryParams().get("id");
        if (id != null && !feed.hasReached(id, revision)) {
            throw new HttpException(410, "The cursor is from another database; start again without one");
        }
        return revision;
    }
}
