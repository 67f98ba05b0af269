/** What an alert is, how it is stored, and what the settings say of it. */
@NullMarked
package io.tidewatch.notification.alerting;

import org.jspecify.annotations.NullMarked;
