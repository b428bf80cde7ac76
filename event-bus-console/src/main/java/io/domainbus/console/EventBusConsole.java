package io.domainbus.console;

import io.domainbus.EventBus;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A page and a JSON API that show how a bus fares, and let an operator redrive, discard, retire and replay.
 *
 * <pre>{@code EventBusConsole console = EventBusConsole.builder(bus).port(8090).start();}</pre>
 */
public final class EventBusConsole implements AutoCloseable {
    private final ConsoleHandler handler;
    private final Server server;

    private EventBusConsole(ConsoleHandler handler, Server server) {
        this.handler = handler;
        this.server = server;
    }

    public static Builder builder(EventBus bus) {
        return new Builder(Checks.notNull(bus, "bus"));
    }

    /** Returns the address of the page. It ends with a slash. */
    public URI uri() {
        return server.uri();
    }

    /** Stops listening. The bus stays open. */
    @Override
    public void close() {
        server.close();
        handler.close();
    }

    /** Ends in {@link #start()}, for a server of its own, or in {@link #handler()}, for the application's. */
    public static final class Builder {
        private final EventBus bus;
        private final Set<String> hostNames = new HashSet<>();
        private InetAddress address = InetAddress.getLoopbackAddress();
        private int port = 8090;
        private @Nullable ConsoleAuthenticator authenticator;
        private boolean guardedByHost;
        private boolean showsPayloads;
        private boolean readOnly;

        private Builder(EventBus bus) {
            this.bus = bus;
        }

        /** Sets the port that {@link #start()} listens on: 8090 by default, and any free one for 0. */
        public Builder port(int port) {
            if (port < 0 || port > 65_535) {
                throw new IllegalArgumentException("port must be from 0 to 65535, but is " + port);
            }
            this.port = port;
            return this;
        }

        /** Sets the address that {@link #start()} listens on. Any but loopback, the default, needs an authenticator. */
        public Builder address(InetAddress address) {
            this.address = Checks.notNull(address, "address");
            return this;
        }

        /** Has every request authenticated. */
        public Builder authenticator(ConsoleAuthenticator authenticator) {
            this.authenticator = Checks.notNull(authenticator, "authenticator");
            return this;
        }

        /** Adds a name, without a port, under which requests may arrive. IP addresses and localhost always may. */
        public Builder allowHost(String name) {
            if (!Checks.notNull(name, "name").matches("[\\w.-]+")) {
                throw new IllegalArgumentException(
                        "'%s' is not a host name. Give it without a scheme or a port.".formatted(Text.line(name)));
            }
            hostNames.add(name.toLowerCase(Locale.ROOT));
            return this;
        }

        /**
         * Declares that the server which mounts the {@link #handler()} decides who gets in, and under which host names.
         * The console still refuses what the pages of other sites send.
         */
        public Builder guardedByHost() {
            guardedByHost = true;
            return this;
        }

        /** Shows each letter's event, as its {@code toString()} gives it, its headers and who triggered it. */
        public Builder showPayloads() {
            showsPayloads = true;
            return this;
        }

        /** Refuses to redrive, discard, retire and replay. */
        public Builder readOnly() {
            readOnly = true;
            return this;
        }

        /**
         * Starts a server, which keeps the JVM running until it is closed.
         *
         * @throws IllegalStateException if the address is not loopback and there is no authenticator
         * @throws java.io.UncheckedIOException if it cannot listen there
         */
        public EventBusConsole start() {
            if (guardedByHost) {
                throw new IllegalStateException(
                        "guardedByHost() is for handler(). Nothing guards a server of its own.");
            }
            if (!address.isLoopbackAddress() && authenticator == null) {
                throw new IllegalStateException("The console needs an authenticator to listen on "
                        + address.getHostAddress() + ", since whoever reaches it can discard events");
            }
            ConsoleHandler handler = newHandler();
            try {
                return new EventBusConsole(handler, new Server(new InetSocketAddress(address, port), handler));
            } catch (RuntimeException cannotListen) {
                handler.close();
                throw cannotListen;
            }
        }

        /**
         * Returns the console without a server, to be mounted in another.
         *
         * @throws IllegalStateException if it has no authenticator and is not {@link #guardedByHost()}
         */
        public ConsoleHandler handler() {
            if (!guardedByHost && authenticator == null) {
                throw new IllegalStateException("A mounted console cannot tell who reaches its server. Give it an"
                        + " authenticator, or call guardedByHost() if that server keeps strangers out.");
            }
            return newHandler();
        }

        private ConsoleHandler newHandler() {
            Guard guard = new Guard(!guardedByHost, Set.copyOf(hostNames), authenticator, readOnly);
            return new ConsoleHandler(bus, guard, showsPayloads);
        }
    }
}
