/** A page and a JSON API for those who operate a bus. */
module io.domainbus.console {
    requires transitive io.domainbus;
    requires jdk.httpserver;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.domainbus.console;
}
