package io.tidewatch.archive.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Reads an archive once, as a stream, and cuts it into chunks. The bodies are checked but never decoded, so memory use
 * does not depend on the size of the file or of any entry.
 */
public final class ArchiveSplitter {
    private static final long MAX_BYTES = 1L << 30;

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(10_000)
                    .maxNestingDepth(16)
                    .build())
            .build();

    /** Receives the chunks, in order. */
    public interface Sink {
        void block(int number, byte[] bytes);

        void routePage(int number, byte[] page);
    }

    private final Sink sink;
    private final ByteBuffer page = ByteBuffer.allocate(RouteIndex.PAIRS * RouteIndex.PAIR_BYTES);
    private int pages;

    private ArchiveSplitter(Sink sink) {
        this.sink = sink;
    }

    public static void refuseIfTooLarge(long size) throws BadArchiveException {
        if (size > MAX_BYTES) {
            throw new BadArchiveException("it is larger than the limit of " + (MAX_BYTES >> 20) + " MB");
        }
    }

    public static void split(InputStream file, Sink sink) throws IOException {
        try (JsonParser parser = JSON.createParser(new Blocks(file, sink))) {
            new ArchiveSplitter(sink).readArchive(parser);
        } catch (JsonEOFException e) {
            throw new BadArchiveException("it ends too soon, and may still be being written");
        } catch (JacksonException | CharConversionException e) {
            // Jackson's own message would quote the file.
            throw new BadArchiveException("it is not JSON, or is cut short or damaged");
        }
    }

    private void readArchive(JsonParser parser) throws IOException {
        JsonToken first = parser.nextToken();
        if (first == null) {
            throw new BadArchiveException("it is empty");
        }
        expect(first == JsonToken.START_OBJECT);
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("archive")) {
                while (parser.nextToken() == JsonToken.START_OBJECT) {
                    readEntry(parser);
                }
                expect(parser.currentToken() == JsonToken.END_ARRAY);
            } else {
                parser.skipChildren();
            }
        }
        expect(parser.nextToken() == null && (pages > 0 || page.position() > 0));
        endPage();
    }

    private void readEntry(JsonParser parser) throws IOException {
        String route = null;
        long offset = -1;
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            if (parser.nextToken() != JsonToken.VALUE_STRING) {
                parser.skipChildren();
            } else if (field.equals("path")) {
                route = parser.getText();
            } else if (field.equals("json")) {
                offset = parser.currentTokenLocation().getByteOffset();
            }
        }
        expect(route != null && offset >= 0);
        page.putLong(RouteIndex.hash(requireNonNull(route))).putInt((int) offset);
        if (!page.hasRemaining()) {
            endPage();
        }
    }

    private void endPage() {
        sink.routePage(pages++, Arrays.copyOf(page.array(), page.position()));
        page.clear();
    }

    private static void expect(boolean holds) throws BadArchiveException {
        if (!holds) {
            throw new BadArchiveException("it is JSON, but not a Flink archive");
        }
    }

    /** Hands each block to the sink on its way to the parser. */
    private static final class Blocks extends InputStream {
        private final InputStream file;
        private final Sink sink;
        private ByteArrayInputStream block = new ByteArrayInputStream(new byte[0]);
        private byte[] buffer = new byte[ArchiveChunks.BLOCK_BYTES];
        private int number;

        Blocks(InputStream file, Sink sink) {
            this.file = file;
            this.sink = sink;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            // Nothing follows a short block, even if the file has grown since.
            if (block.available() == 0 && buffer.length > 0) {
                byte[] bytes = Arrays.copyOf(buffer, file.readNBytes(buffer, 0, buffer.length));
                refuseIfTooLarge((long) number * ArchiveChunks.BLOCK_BYTES + bytes.length);
                sink.block(number++, bytes);
                block = new ByteArrayInputStream(bytes);
                buffer = bytes.length < buffer.length ? new byte[0] : buffer;
            }
            return block.read(into, offset, length);
        }
    }
}
