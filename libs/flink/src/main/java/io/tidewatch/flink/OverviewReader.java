package io.tidewatch.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one cluster's overviews. Nearly all differ from the last only in their jobs' durations, and are not parsed. */
public final class OverviewReader {
    /** Inside a string its quotes would be escaped, so only the field itself has these bytes. */
    private static final byte[] DURATION = "\"duration\":".getBytes(UTF_8);

    private byte[] lastBody = new byte[0];
    private @Nullable Overview last;

    /** Not for two threads at once. */
    public Overview read(byte[] body) {
        if (last == null || !differsOnlyInDurations(lastBody, body)) {
            last = Overview.read(body);
            lastBody = body;
        }
        return last;
    }

    private static boolean differsOnlyInDurations(byte[] old, byte[] now) {
        int inOld = 0;
        int inNow = 0;
        while (true) {
            int same = Arrays.mismatch(old, inOld, old.length, now, inNow, now.length);
            if (same < 0) {
                return true;
            }
            int number = inOld + same;
            while (number > inOld && isDigit(old, number - 1)) {
                number--;
            }
            int field = number - DURATION.length;
            int other = inNow + number - inOld;
            if (field < inOld
                    || !Arrays.equals(old, field, number, DURATION, 0, DURATION.length)
                    || !isDigit(old, number)
                    || !isDigit(now, other)) {
                return false;
            }
            inOld = endOfNumber(old, number);
            inNow = endOfNumber(now, other);
        }
    }

    private static int endOfNumber(byte[] bytes, int start) {
        int end = start;
        while (isDigit(bytes, end)) {
            end++;
        }
        return end;
    }

    private static boolean isDigit(byte[] bytes, int at) {
        return at < bytes.length && bytes[at] >= '0' && bytes[at] <= '9';
    }
}
