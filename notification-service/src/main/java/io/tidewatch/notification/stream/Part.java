package io.tidewatch.notification.stream;

import io.tidewatch.events.Topic;

/** One partition of one topic. */
record Part(Topic topic, int number) implements Comparable<Part> {
    @Override
    public int compareTo(Part other) {
        return topic == other.topic ? Integer.compare(number, other.number) : topic.compareTo(other.topic);
    }
}
