package io.domainbus.spring.actuate;

import io.domainbus.console.ConsoleHandler;
import io.domainbus.console.ConsoleRequest;
import io.domainbus.console.ConsoleResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.http.ResponseEntity;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;

/** The console as an Actuator endpoint, so that Actuator's port, exposure, access and security apply to it. */
@WebEndpoint(id = ConsoleEndpoint.ID, defaultAccess = Access.READ_ONLY)
public final class ConsoleEndpoint implements AutoCloseable {
    static final String ID = "domainbus";

    /** Where Spring Security leaves a request's token against forgery. */
    private static final String CSRF_TOKEN = "org.springframework.security.web.csrf.CsrfToken";

    private final ConsoleHandler console;

    ConsoleEndpoint(ConsoleHandler console) {
        this.console = console;
    }

    @ReadOperation(produces = "*/*")
    public ResponseEntity<byte[]> read(@Selector(match = Selector.Match.ALL_REMAINING) String[] unused) {
        return answer();
    }

    @WriteOperation(produces = "*/*")
    public ResponseEntity<byte[]> write(@Selector(match = Selector.Match.ALL_REMAINING) String[] unused) {
        return answer();
    }

    @Override
    public void close() {
        console.close();
    }

    /** An operation is given neither the headers nor the raw address, and the console needs both. */
    private ResponseEntity<byte[]> answer() {
        HttpServletRequest http =
                ((ServletRequestAttributes) RequestContextHolder.currentRequestAttributes()).getRequest();
        ConsoleResponse response = console.handle(describe(http));
        ResponseEntity.BodyBuilder entity = ResponseEntity.status(response.status());
        response.headers().forEach(entity::header);
        return entity.body(response.body());
    }

    private ConsoleRequest describe(HttpServletRequest http) {
        String pattern = String.valueOf(http.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE));
        String mount = pattern.replaceFirst("/(\\*\\*|\\{.*)$", "");
        String path = ServletRequestPathUtils.getCachedPathValue(http);
        String query = http.getQueryString() == null ? "" : "?" + http.getQueryString();
        ConsoleRequest request = ConsoleRequest.of(http.getMethod(), mount, path + query, http::getHeader);
        Principal user = http.getUserPrincipal();
        request = user == null ? request : request.withUser(user.getName());
        Object token = http.getAttribute(CSRF_TOKEN);
        return token == null ? request : request.withCsrfToken(property(token, "headerName"), property(token, "token"));
    }

    private static String property(Object bean, String name) {
        return String.valueOf(
                PropertyAccessorFactory.forBeanPropertyAccess(bean).getPropertyValue(name));
    }
}
