package io.domainbus.sync;

/** Which stored rows a step's entities replace. In a reload, any of them replaces a row from before the reload. */
enum Precedence {
    /** Those with a lesser key, and on a tie, as the later of two changes. */
    FEED,
    /** Those with a lesser key. It loses a tie, because the tail may have overtaken it. */
    BACKFILL,
    /** Any, since its source reads present states one after another, and a key may have gone back. */
    LATEST,
    /** Any that no other source has seen since the reconciliation began; otherwise as {@link #BACKFILL}. */
    RECONCILING
}
