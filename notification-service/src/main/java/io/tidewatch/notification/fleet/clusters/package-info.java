/** What is known of each cluster, and of the pollers that report on it. */
@NullMarked
package io.tidewatch.notification.fleet.clusters;

import org.jspecify.annotations.NullMarked;
