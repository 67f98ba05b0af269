/** Puts together what a receiver is told of an alert, and sends an update when more is known. */
@NullMarked
package io.tidewatch.notification.alerting.messages;

import org.jspecify.annotations.NullMarked;
