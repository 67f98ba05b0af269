/** Asks the rules about what has changed or is due. */
@NullMarked
package io.tidewatch.notification.alerting.evaluation;

import org.jspecify.annotations.NullMarked;
