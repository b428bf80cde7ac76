/**
 * The logic of the JSON codecs. It reaches Jackson only through {@link io.domainbus.json.Binding}, and is for the two
 * bindings alone.
 *
 * <p>Writing: {@code Plain} recognises the values that are known to come back unchanged. Any other is read back at
 * once, and {@code Comparison} compares the copy with it. Reading: {@code ScalarRule} refuses a number or text that its
 * field would distort, and {@code FieldAudit} a field that seems to have been renamed. {@code StoredType} joins the four.
 */
@NullMarked
package io.domainbus.json;

import org.jspecify.annotations.NullMarked;
