package io.domainbus.spi;

/**
 * The right under which an instance works on a stored event. The bus only carries it from the store that has granted it to
 * that store's writes, which fail if it has ended meanwhile.
 */
public interface Tenure {}
