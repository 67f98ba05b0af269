/** What is kept of the past for pages and reports: snapshots, batches, flow, failures and interruptions. */
@NullMarked
package io.tidewatch.notification.fleet.history;

import org.jspecify.annotations.NullMarked;
