/** Events as JSON, with Jackson 3. */
module io.domainbus.jackson3 {
    requires transitive io.domainbus;
    requires transitive tools.jackson.databind;
    requires io.domainbus.json;
    requires java.sql;
    requires static org.jspecify;

    exports io.domainbus.jackson3;
}
