/**
 * From a publishing call to the subscriptions' buffers. {@link io.domainbus.core.publish.Publisher} is the way in.
 *
 * <p>{@code Publisher} checks the call and has {@code InlineDispatch} run its inline handlers. {@code Admission} then
 * appends it to each buffer on its {@code Route}, under one lock, and {@code Announcer} wakes the consumers. A call that
 * finds no room stands in the {@code WaitingRoom}, while {@code Waiting} keeps its caller. Only then does it matter who
 * is calling, which {@code Origins} works out: a handler uses the reserve, and {@code Pauses} slows its subscription.
 *
 * <p>This package knows {@code dispatch}. The admission lock is never held together with a subscription's.
 */
@NullMarked
package io.domainbus.core.publish;

import org.jspecify.annotations.NullMarked;
