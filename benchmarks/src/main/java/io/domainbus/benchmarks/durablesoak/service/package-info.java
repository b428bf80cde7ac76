/** The application under test. It writes numbered events for accounts, and its handlers keep a journal of them. */
@NullMarked
package io.domainbus.benchmarks.durablesoak.service;

import org.jspecify.annotations.NullMarked;
