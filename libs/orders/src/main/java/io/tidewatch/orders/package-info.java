/** What a recovery order may restore, and the arguments that it runs with. */
@NullMarked
package io.tidewatch.orders;

import org.jspecify.annotations.NullMarked;
