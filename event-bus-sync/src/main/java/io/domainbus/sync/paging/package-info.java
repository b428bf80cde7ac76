/**
 * How to tell that pages have covered a backend which changes meanwhile, or that they never will. Plain logic with no
 * threads, which knows no other part of the sync. Not exported.
 */
@NullMarked
package io.domainbus.sync.paging;

import org.jspecify.annotations.NullMarked;
