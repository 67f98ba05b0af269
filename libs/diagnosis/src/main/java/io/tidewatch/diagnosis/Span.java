package io.tidewatch.diagnosis;

/** A part of a text. */
record Span(int start, int end) {
    static final Span NONE = new Span(0, 0);
}
