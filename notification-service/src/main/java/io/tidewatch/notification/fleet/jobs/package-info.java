/** Which job a name means, and its labels. */
@NullMarked
package io.tidewatch.notification.fleet.jobs;

import org.jspecify.annotations.NullMarked;
