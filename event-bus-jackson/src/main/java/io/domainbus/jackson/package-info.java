/** Events as JSON, under names that outlive their classes. Start at {@link io.domainbus.jackson.JacksonEventCodec}. */
@NullMarked
package io.domainbus.jackson;

import org.jspecify.annotations.NullMarked;
