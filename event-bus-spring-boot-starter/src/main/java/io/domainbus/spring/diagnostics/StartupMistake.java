package io.domainbus.spring.diagnostics;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Something in the application that keeps the bus from starting. The message says what, and what to do. */
public final class StartupMistake extends IllegalStateException {
    private final String description;
    private final String action;

    public StartupMistake(String description, String action) {
        this(description, action, null);
    }

    public StartupMistake(String description, String action, @Nullable Throwable cause) {
        super(description + "\n" + action, cause);
        this.description = description;
        this.action = action;
    }

    /** Has Spring Boot print a mistake in place of a stack trace. */
    @Order(Ordered.HIGHEST_PRECEDENCE)
    static final class Analyzer extends AbstractFailureAnalyzer<StartupMistake> {
        @Override
        protected FailureAnalysis analyze(Throwable failure, StartupMistake mistake) {
            return new FailureAnalysis(mistake.description, mistake.action, mistake);
        }
    }
}
