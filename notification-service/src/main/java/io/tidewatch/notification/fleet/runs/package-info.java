/** A run, which run a report is about, and how runs end and follow each other. */
@NullMarked
package io.tidewatch.notification.fleet.runs;

import org.jspecify.annotations.NullMarked;
