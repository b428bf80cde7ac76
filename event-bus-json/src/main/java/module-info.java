/** What the Jackson 2 and Jackson 3 codecs share. */
@SuppressWarnings("module") // the bindings are compiled after this module
module io.domainbus.json {
    requires transitive io.domainbus;
    requires static org.jspecify;

    exports io.domainbus.json to
            io.domainbus.jackson,
            io.domainbus.jackson3;

    uses io.domainbus.spi.LibraryEvents;
}
