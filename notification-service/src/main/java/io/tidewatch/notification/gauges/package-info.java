/** What the database holds, as Prometheus gauges. */
@NullMarked
package io.tidewatch.notification.gauges;

import org.jspecify.annotations.NullMarked;
