package io.domainbus.todo.adapter.http;

import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;

/** Reads a request's query parameters. */
final class Query {
    private Query() {}

    /** Returns a whole number, or the fallback if the parameter is missing or empty. */
    static long number(RoutingContext request, String name, long fallback) {
        String text = request.queryParams().get(name);
        if (text == null || text.isEmpty()) {
            return fallback;
        }
        if (!text.matches("[0-9]{1,18}")) {
            throw new HttpException(
                    400, "'%s' must be a whole number of at most 18 digits, but is '%s'".formatted(name, text));
        }
        return Long.parseLong(text);
    }
}
