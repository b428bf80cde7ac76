package io.domainbus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.support.Checks;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;

/** Decides who may use the console. It is asked about every request, on several threads, and may block. */
@FunctionalInterface
public interface ConsoleAuthenticator {

    /** Returns the operator's name, for the log. Without one, the request is answered with 401. */
    Optional<String> authenticate(ConsoleRequest request);

    /** Returns the {@code WWW-Authenticate} header of that answer. By default a browser asks for a name and password. */
    default String challenge() {
        return "Basic realm=\"Domainbus\", charset=\"UTF-8\"";
    }

    /** Lets in one user, by HTTP Basic authentication. The password travels as it is, so use TLS beyond one machine. */
    static ConsoleAuthenticator basic(String user, String password) {
        if (Checks.notBlank(user, "user").contains(":")) {
            throw new IllegalArgumentException("user must not contain a colon");
        }
        String scheme = "Basic ";
        byte[] expected =
                Base64.getEncoder().encode((user + ":" + Checks.notBlank(password, "password")).getBytes(UTF_8));
        return request -> request.header("Authorization")
                .filter(given -> given.regionMatches(true, 0, scheme, 0, scheme.length()))
                .map(given -> given.substring(scheme.length()).strip().getBytes(UTF_8))
                .filter(given -> MessageDigest.isEqual(given, expected))
                .map(given -> user);
    }
}
