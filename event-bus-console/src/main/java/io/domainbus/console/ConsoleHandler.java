package io.domainbus.console;

import io.domainbus.EventBus;
import io.domainbus.console.api.Api;
import io.domainbus.console.http.Call;
import io.domainbus.console.http.Refusal;
import io.domainbus.console.http.Reply;
import io.domainbus.console.http.Router;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The console without a server: a request goes in, and a response comes out. Safe to use from any thread. */
public final class ConsoleHandler implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(EventBusConsole.class);

    private final Router router = new Router();
    private final Guard guard;
    private final Api api;

    ConsoleHandler(EventBus bus, Guard guard, boolean showsPayloads) {
        this.guard = guard;
        Page.addTo(router);
        api = new Api(router, bus, showsPayloads, guard.readOnly());
    }

    /** Answers a request for the mount path or anything below it. It may block, and reports a failure as a response. */
    public ConsoleResponse handle(ConsoleRequest request) {
        return new ConsoleResponse(reply(request));
    }

    /** Stops watching the bus and ends the redrives that it runs. The bus stays open. */
    @Override
    public void close() {
        api.close();
    }

    private Reply reply(ConsoleRequest request) {
        try {
            return route(request, new Call.Caller(guard.admit(request), request.postHeaders));
        } catch (Refusal refusal) {
            return Reply.error(refusal.status, Failures.message(refusal)).with(refusal.headers);
        } catch (RuntimeException failure) {
            log.warn("The console could not answer {} {}", Text.line(request.method), Text.line(request.uri), failure);
            return Reply.error(500, Failures.summary(Failures.unwrap(failure)));
        }
    }

    private Reply route(ConsoleRequest request, Call.Caller caller) {
        String[] pathAndQuery = request.uri.split("\\?", 2);
        String path = pathAndQuery[0];
        String mount = request.mountPath;
        if (path.equals(mount)) { // relative addresses need the slash
            String folder = "." + mount.substring(Math.max(0, mount.lastIndexOf('/'))) + "/";
            return Reply.of(302, "text/plain", "").with(Map.of("Location", folder));
        } else if (!path.startsWith(mount + "/")) {
            throw new Refusal(404, "'%s' is not below '%s'".formatted(Text.line(path), Text.line(mount)));
        }
        String query = pathAndQuery.length > 1 ? pathAndQuery[1] : "";
        return router.route(request.method, path.substring(mount.length() + 1), query, caller);
    }
}
