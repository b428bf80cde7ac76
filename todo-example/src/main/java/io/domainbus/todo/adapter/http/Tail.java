package io.domainbus.todo.adapter.http;

import io.domainbus.todo.application.ChangeFeed;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;

/**
 * One reader of the change feed. It reads the next page only when the socket has taken the last, so a slow reader misses
 * nothing and costs one page of memory. Its fields belong to the connection's event loop.
 */
final class Tail {
    private final ChangeFeed feed;
    private final EventStream stream;
    private final Context loop;

    private long revision;
    private boolean busy;
    private boolean behind;

    Tail(ChangeFeed feed, EventStream stream, Context loop, long after) {
        this.feed = feed;
        this.stream = stream;
        this.loop = loop;
        this.revision = after;
    }

    /** Sends what is new, or else an empty page. Safe to call from any thread. */
    void wake() {
        loop.runOnContext(now -> {
            behind = true;
            readOn();
        });
    }

    private void readOn() {
        if (busy || !behind) {
            return;
        }
        busy = true;
        behind = false;
        long after = revision;
        loop.executeBlocking(() -> feed.after(after, ChangeFeedApi.PAGE_SIZE), false)
                .compose(this::send)
                .onSuccess(sent -> {
                    busy = false;
                    readOn();
                })
                .onFailure(stream::fail);
    }

    private Future<Void> send(List<ChangeFeed.Entry> page) {
        page.forEach(entry -> revision = entry.revision());
        behind |= page.size() == ChangeFeedApi.PAGE_SIZE;
        return stream.send(Json.write(page));
    }
}
