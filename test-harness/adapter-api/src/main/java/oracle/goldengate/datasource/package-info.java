/**
 * Our own declarations of the types in GoldenGate's Java adapter API that the handler uses. Names,
 * kinds and signatures are Oracle's; the bodies serve only the harness.
 */
@NullMarked
package oracle.goldengate.datasource;

import org.jspecify.annotations.NullMarked;
