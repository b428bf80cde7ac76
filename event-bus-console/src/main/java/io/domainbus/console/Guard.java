package io.domainbus.console;

import io.domainbus.console.http.Refusal;
import io.domainbus.support.Text;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps out strangers and other web sites. An operator's browser carries a site's requests even to loopback: openly, with
 * its {@code Origin}, or under a name of its own that it has pointed at this address, which shows in {@code Host}.
 * Programs such as curl send no origin, and pass.
 */
record Guard(
        boolean checksHost, Set<String> hostNames, @Nullable ConsoleAuthenticator authenticator, boolean readOnly) {
    private static final Pattern ADDRESS_OR_LOCALHOST = Pattern.compile("(\\d+\\.){3}\\d+|\\[.+]|localhost");

    /** Returns the operator's name, if it is known. */
    Optional<String> admit(ConsoleRequest request) {
        boolean reads = request.method.equals("GET") || request.method.equals("HEAD");
        if (checksHost) {
            request.header("Host").map(Guard::withoutPort).ifPresent(this::checkHost);
        }
        if (isForeign(request, reads)) {
            throw new Refusal(403, "The console refuses requests from the pages of other sites");
        }
        Optional<String> user = authenticate(request);
        if (readOnly && !reads) {
            throw new Refusal(403, "This console is read-only");
        }
        return user;
    }

    private void checkHost(String name) {
        if (!ADDRESS_OR_LOCALHOST.matcher(name).matches() && !hostNames.contains(name)) {
            throw new Refusal(
                    403,
                    "'%s' is not a name of this console. Its builder's allowHost adds one.".formatted(Text.line(name)));
        }
    }

    /** A proxy may change {@code Host}, so the browser's own verdict comes first. A link from elsewhere may be followed. */
    private boolean isForeign(ConsoleRequest request, boolean reads) {
        String site = request.header("Sec-Fetch-Site").orElse("none");
        if (site.equals("same-origin")) {
            return false;
        }
        return (!reads && !site.equals("none"))
                || request.header("Origin")
                        .map(origin -> origin.replaceFirst("^https?://", ""))
                        .filter(origin -> !isThisServer(origin, request))
                        .isPresent();
    }

    private static boolean isThisServer(String origin, ConsoleRequest request) {
        return origin.equalsIgnoreCase(request.header("Host").orElse(null))
                || origin.equalsIgnoreCase(request.header("X-Forwarded-Host").orElse(null));
    }

    private Optional<String> authenticate(ConsoleRequest request) {
        if (authenticator == null) {
            return Optional.ofNullable(request.user);
        }
        Optional<String> user = authenticator.authenticate(request);
        if (user.isEmpty()) {
            throw new Refusal(401, "Sign in to use the console", Map.of("WWW-Authenticate", authenticator.challenge()));
        }
        return user;
    }

    private static String withoutPort(String host) {
        return host.replaceFirst(":\\d*$", "").toLowerCase(Locale.ROOT);
    }
}
