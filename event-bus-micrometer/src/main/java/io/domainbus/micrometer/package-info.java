/** Meters and traces for any bus, through Micrometer. It knows only the api. */
@NullMarked
package io.domainbus.micrometer;

import org.jspecify.annotations.NullMarked;
