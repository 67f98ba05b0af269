/** Says what the text of a failure means. */
@NullMarked
package io.tidewatch.diagnosis;

import org.jspecify.annotations.NullMarked;
