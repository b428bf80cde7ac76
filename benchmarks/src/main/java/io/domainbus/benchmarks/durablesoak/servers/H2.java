package io.domainbus.benchmarks.durablesoak.servers;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;

/** An H2 database in this process's memory, which the others reach through H2's own server. */
public final class H2 implements Server {
    private final String database = "mem:soak;DB_CLOSE_DELAY=-1;USER=soak;PASSWORD=" + UUID.randomUUID();
    private final org.h2.tools.Server server;

    public H2() throws SQLException {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        DriverManager.getConnection("jdbc:h2:" + database).close();
        server = org.h2.tools.Server.createTcpServer("-tcpPort", "0", "-tcpDaemon")
                .start();
    }

    @Override
    public String url(int port) {
        return "jdbc:h2:tcp://127.0.0.1:" + port + "/" + database;
    }

    @Override
    public int port() {
        return server.getPort();
    }

    @Override
    public String serialKey() {
        return "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
    }

    @Override
    public void close() {
        server.stop();
    }
}
