/** Applies events to clusters, jobs, runs and grants, and stores what changed. */
@NullMarked
package io.tidewatch.notification.fleet;

import org.jspecify.annotations.NullMarked;
