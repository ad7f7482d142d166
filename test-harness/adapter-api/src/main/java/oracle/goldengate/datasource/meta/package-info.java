/** Declarations of the types that describe tables. */
@NullMarked
package oracle.goldengate.datasource.meta;

import org.jspecify.annotations.NullMarked;
