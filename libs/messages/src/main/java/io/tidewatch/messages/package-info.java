/** What people read: the message of an alert, its template, and a report. */
@NullMarked
package io.tidewatch.messages;

import org.jspecify.annotations.NullMarked;
