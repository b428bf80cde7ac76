package io.domainbus;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a handler for {@link EventBus#register}: an instance method, of any visibility, whose one parameter is an event,
 * or a {@code List} of events as for a {@link BatchHandler}.
 * It returns {@code void}, or a {@code CompletionStage} or Vert.x {@code Future}, which is awaited. An override is a
 * handler too, with or without this annotation.
 *
 * <p>If all of a subscriber's methods return a stage they run on an event loop, and must not block. Otherwise they all
 * run on the subscription's workers.
 *
 * <p>A method of a generic supertype takes the type that the subclass gives. A parameter such as {@code
 * Changed<String>} is refused, since type arguments are erased; {@code Changed<?>} is not. A batch ends where an event
 * for another method comes.
 *
 * <p>An event may implement two unrelated types that each have a method. If a sealed hierarchy shows that, the
 * subscriber is refused, and otherwise that delivery fails. A method for the event's own type settles it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Subscribe {}
