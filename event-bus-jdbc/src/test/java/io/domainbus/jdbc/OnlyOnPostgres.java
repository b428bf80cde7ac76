package io.domainbus.jdbc;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Marks tests of what SQLite does not have: a server, and writers that overlap. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@EnabledIfSystemProperty(named = "domainbus.dialect", matches = "POSTGRESQL", disabledReason = "Needs PostgreSQL")
@interface OnlyOnPostgres {}
