/** Events as JSON, with Jackson 2. Start at {@link io.domainbus.jackson.JacksonEventCodec}. */
@NullMarked
package io.domainbus.jackson;

import org.jspecify.annotations.NullMarked;
