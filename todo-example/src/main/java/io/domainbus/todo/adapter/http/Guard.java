package io.domainbus.todo.adapter.http;

import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Keeps other web sites out. A visitor's browser will carry their requests even to loopback, in two ways: openly, with
 * their {@code Origin}, or under a name of theirs that they have pointed at this address, which shows in {@code Host}.
 * Programs such as curl send no origin, and pass.
 */
final class Guard implements Handler<RoutingContext> {
    private static final Pattern ADDRESS_OR_LOCALHOST =
            Pattern.compile("(\\d+\\.){3}\\d+|\\[.+]|localhost", Pattern.CASE_INSENSITIVE);

    private final List<String> hostNames;

    Guard(List<String> hostNames) {
        this.hostNames = hostNames;
    }

    @Override
    public void handle(RoutingContext context) {
        HttpServerRequest request = context.request();
        context.response()
                .putHeader("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
                .putHeader("Cross-Origin-Resource-Policy", "same-origin")
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store");

        HostAndPort authority = request.authority();
        if (authority != null && !isOurs(authority.host())) {
            throw new HttpException(
                    403, "'%s' is not a name of this server; --allow-host adds one".formatted(authority.host()));
        }
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null
                && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader(HttpHeaders.HOST))) {
            throw new HttpException(403, "Requests from another origin are refused, and this one came from " + origin);
        }
        if (request.uri().contains("%00")) {
            throw new HttpException(400, "The address must not contain a NUL");
        }
        context.next();
    }

    private boolean isOurs(String host) {
        return ADDRESS_OR_LOCALHOST.matcher(host).matches()
                || hostNames.stream().anyMatch(host::equalsIgnoreCase);
    }
}
