/** Decides who is notified of an alert, and when: routes, repeats, escalations and storms. */
@NullMarked
package io.tidewatch.notification.alerting.routing;

import org.jspecify.annotations.NullMarked;
