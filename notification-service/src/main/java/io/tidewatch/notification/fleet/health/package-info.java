/** The recent restarts, load and flow of a live run, which the rules read. */
@NullMarked
package io.tidewatch.notification.fleet.health;

import org.jspecify.annotations.NullMarked;
