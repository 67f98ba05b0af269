package io.tidewatch.diagnosis;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Says whose code a stack frame is in. Each list holds the starts of class names.
 *
 * @param python parts of the paths of Python files that are not the job's
 */
record Packages(
        List<String> jdk, List<String> engines, List<String> helpers, List<String> libraries, List<String> python) {
    /** A class that Flink SQL generates, such as StreamExecCalc$12. */
    private static final Pattern GENERATED = Pattern.compile("\\w++\\$\\d++[.$]");

    enum Owner {
        JDK,
        ENGINE,
        /** A library that works for any caller, such as an HTTP client. */
        HELPER,
        LIBRARY,
        JOB
    }

    Owner ownerOf(String frame) {
        if (frame.startsWith("File \"")) {
            return python.stream().anyMatch(frame::contains) ? Owner.ENGINE : Owner.JOB;
        }
        if (startsWithOneOf(jdk, frame)) {
            return Owner.JDK;
        }
        boolean shaded = frame.contains(".shaded.") || frame.contains(".relocated.") || frame.contains(".shade.");
        if (startsWithOneOf(helpers, frame) || (shaded && helpers.stream().anyMatch(frame::contains))) {
            return Owner.HELPER;
        }
        if (startsWithOneOf(engines, frame) || GENERATED.matcher(frame).lookingAt()) {
            return Owner.ENGINE;
        }
        return shaded || startsWithOneOf(libraries, frame) ? Owner.LIBRARY : Owner.JOB;
    }

    private static boolean startsWithOneOf(List<String> starts, String frame) {
        for (String start : starts) {
            if (frame.startsWith(start)) {
                return true;
            }
        }
        return false;
    }
}
