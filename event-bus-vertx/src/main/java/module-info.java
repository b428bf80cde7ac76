/** The engine on Vert.x. */
module io.domainbus.vertx {
    requires transitive io.domainbus.core;
    requires transitive io.vertx.core;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.domainbus.vertx;
}
