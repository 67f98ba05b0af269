package io.tidewatch.diagnosis;

import java.util.List;

/**
 * One exception of a chain, or a stretch of text that is no exception.
 *
 * @param type the exception's class, or empty
 * @param frames the innermost first, for Python too
 */
record Level(String type, String message, List<String> frames) {
    /** As Java prints it. Signs are looked for in this. */
    String text() {
        return type.isEmpty() || message.isEmpty() ? type + message : type + ": " + message;
    }

    String simpleType() {
        return type.substring(Math.max(type.lastIndexOf('.'), type.lastIndexOf('$')) + 1);
    }
}
