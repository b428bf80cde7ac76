package io.domainbus.console;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs a test only under {@code .ci/with-browser}. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfEnvironmentVariable(named = "DOMAINBUS_BROWSER", matches = ".+")
@interface NeedsBrowser {}
