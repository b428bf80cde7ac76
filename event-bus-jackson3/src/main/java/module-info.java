/** Events as JSON, with Jackson 3. */
@SuppressWarnings("module") // the digit is part of the name, and no version of this module
module io.domainbus.jackson3 {
    requires transitive io.domainbus;
    requires transitive tools.jackson.databind;
    requires io.domainbus.json;
    requires java.sql;
    requires static org.jspecify;

    exports io.domainbus.jackson3;
}
