/** Takes the signals of the JobManager plugin, and brings each to the poller that has its cluster. */
@NullMarked
package io.tidewatch.poller.plugin;

import org.jspecify.annotations.NullMarked;
