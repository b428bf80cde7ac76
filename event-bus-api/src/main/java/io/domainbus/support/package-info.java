/** What the Domainbus modules share among themselves. Not API: the module exports it to them alone. */
@NullMarked
package io.domainbus.support;

import org.jspecify.annotations.NullMarked;
