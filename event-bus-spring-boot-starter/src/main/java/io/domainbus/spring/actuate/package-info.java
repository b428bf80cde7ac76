/** Health, meters, traces and the console, for an application that has Actuator. It knows {@code autoconfigure}. */
@NullMarked
package io.domainbus.spring.actuate;

import org.jspecify.annotations.NullMarked;
