/** Events as JSON, with Jackson 3. Start at {@link io.domainbus.jackson3.Jackson3EventCodec}. */
@NullMarked
package io.domainbus.jackson3;

import org.jspecify.annotations.NullMarked;
