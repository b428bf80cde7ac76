package io.domainbus;

/** Something that stays in effect until it is closed. Closing twice is harmless. */
@FunctionalInterface
public interface Registration extends AutoCloseable {
    @Override
    void close();
}
