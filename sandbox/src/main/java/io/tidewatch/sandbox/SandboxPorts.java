package io.tidewatch.sandbox;

import io.tidewatch.stack.Ports;
import io.tidewatch.stack.StartException;
import java.io.IOException;
import java.net.ServerSocket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Ports that no other JVM is given, not even while their server is down, so that tests can run side by side. A JVM
 * reserves a block by listening on its first port. The blocks lie below the ports that {@code tidewatch up} picks.
 */
public final class SandboxPorts {
    private static final int FIRST = 11_000;
    private static final int END = 20_000;
    private static final int BLOCK = 100;

    private static final List<ServerSocket> RESERVATIONS = new ArrayList<>();
    private static final Deque<Integer> UNUSED = new ArrayDeque<>();

    private SandboxPorts() {}

    public static synchronized int free() {
        while (UNUSED.isEmpty()) {
            int start = reserveBlock();
            IntStream.range(start + 1, start + BLOCK)
                    .filter(port -> Ports.refusal(port).isEmpty())
                    .forEach(UNUSED::add);
        }
        return UNUSED.remove();
    }

    private static int reserveBlock() {
        for (int start = FIRST; start < END; start += BLOCK) {
            try {
                RESERVATIONS.add(new ServerSocket(start, 1, Ports.address(start).getAddress()));
                return start;
            } catch (IOException taken) {
                // Try the next block.
            }
        }
        throw new StartException("no free port between " + FIRST + " and " + END);
    }
}
