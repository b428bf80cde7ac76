package io.domainbus.jdbc;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks tests that use PostgreSQL's own SQL or server. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@OnlyOn(Dialect.POSTGRESQL)
@interface OnlyOnPostgres {}
