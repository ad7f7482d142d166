/** What an operator does to a pipeline from outside: check it, read its status, and reset it. */
@NullMarked
package io.trailbridge.admin;

import org.jspecify.annotations.NullMarked;
