/** Events as JSON, with Jackson 2. */
module io.domainbus.jackson {
    requires transitive io.domainbus;
    requires transitive com.fasterxml.jackson.databind;
    requires io.domainbus.json;
    requires com.fasterxml.jackson.datatype.jdk8;
    requires com.fasterxml.jackson.datatype.jsr310;
    requires com.fasterxml.jackson.module.paramnames;
    requires static org.jspecify;

    exports io.domainbus.jackson;
}
