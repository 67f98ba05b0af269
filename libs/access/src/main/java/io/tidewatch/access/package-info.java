/** Who may see and do what. */
@NullMarked
package io.tidewatch.access;

import org.jspecify.annotations.NullMarked;
