/** What this module offers to others through the service loader. Not exported. */
@NullMarked
package io.domainbus.sync.provider;

import org.jspecify.annotations.NullMarked;
