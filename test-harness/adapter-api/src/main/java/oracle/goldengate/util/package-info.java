/** Declarations of the adapter's supporting types. */
@NullMarked
package oracle.goldengate.util;

import org.jspecify.annotations.NullMarked;
