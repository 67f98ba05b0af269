package io.tidewatch.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The JSON Schema of the settings file. A test writes it from the code and the manual. */
public final class SettingsSchema {
    private SettingsSchema() {}

    public static String text() {
        try (InputStream in = requireNonNull(SettingsSchema.class.getResourceAsStream("/tidewatch.schema.json"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
