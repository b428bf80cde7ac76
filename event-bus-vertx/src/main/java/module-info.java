/** The dispatch engine, on Vert.x. */
module io.domainbus.vertx {
    requires transitive io.domainbus;
    requires transitive io.vertx.core;
    requires io.netty.common;
    requires io.netty.transport;
    requires org.slf4j;
    requires static com.google.errorprone.annotations;
    requires static micrometer.core;
    requires static org.jspecify;

    exports io.domainbus.vertx;
}
