/**
 * Mirrors a backend's entities into a local store. Start at {@link io.domainbus.sync.SyncEngine}.
 *
 * <p>Beside the public types stands the code that needs them. A strategy becomes a {@code Plan} of {@code Role}s, whose
 * readers make {@code Step}s. A partition's {@code Replica} runs them as its {@code Sources}, and has the {@code Ledger}
 * {@code Merge} and commit them. The packages below this one know none of its types.
 */
@NullMarked
package io.domainbus.sync;

import org.jspecify.annotations.NullMarked;
