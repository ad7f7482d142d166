/** What a pipeline remembers, in its state table and its folder, and who may write it. */
@NullMarked
package io.trailbridge.state;

import org.jspecify.annotations.NullMarked;
