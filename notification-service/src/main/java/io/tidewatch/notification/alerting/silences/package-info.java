/** Says which alerts are not sent: silences, maintenance windows and unreachable clusters. */
@NullMarked
package io.tidewatch.notification.alerting.silences;

import org.jspecify.annotations.NullMarked;
