package io.rowtap.token;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a response or file. One of ordinary size is held in memory and can be read many times. Of a larger one
 * only the head is held, and the rest can be read once unless it is spooled.
 */
public final class Body implements Closeable {
    public static final int ORDINARY_BYTES = 8 << 20;
    public static final String GZIP = "\037\213";
    public static final String ZIP = "PK\3\4";
    public static final String XLS = "\320\317\021\340";

    /**
     * What is known of a body beside its bytes.
     *
     * @param name the URL or file, for messages
     * @param file a name that ends in its extension
     * @param charset the one that the source declared
     * @param hiddenWords those that the names of hidden columns end in, in lower case */
    public record Label(
            String name,
            String file,
            String mediaType,
            @Nullable Charset charset,
            List<String> hiddenWords) {
        public static Label of(String name) {
            return new Label(name, name, "", null, List.of());
        }

        /** For a message: the start of a text from the body, unless it may have a value that is dropped or hashed. */
        public String excerpt(String text) {
            return hiddenWords.stream().anyMatch(text.toLowerCase(Locale.ROOT)::contains)
                    ? "a text that is not shown, as it may have a hidden column"
                    : RowtapException.excerpt(text);
        }

        /** For UTF-8 that has been made of this body, in a format that is yet to be found. */
        public Label ofText(String otherName) {
            return new Label(otherName, "", "", UTF_8, hiddenWords);
        }

        /** For a file packed in this one. It keeps the media type, as text/csv may describe the content of a gzip. */
        public Label inner(String innerName, String innerFile) {
            return new Label(innerName, innerFile, mediaType, charset, hiddenWords);
        }
    }

    private final Label label;
    private final byte[] head;
    private final @Nullable BoundedInputStream rest;
    private @Nullable Path spool;
    private Runnable closed = () -> {};

    private Body(Label label, byte[] head, @Nullable BoundedInputStream rest) {
        this.label = label;
        this.head = head;
        this.rest = rest;
    }

    public static Body of(Label label, byte[] bytes) {
        return new Body(label, bytes, null);
    }

    /**
     * Takes over the stream.
     *
     * @param length the number of bytes announced, or -1; it saves copying
     */
    public static Body read(Label label, InputStream in, long length) throws IOException {
        try {
            byte[] head = new byte[(int) Math.min(Math.max(length, 0), ORDINARY_BYTES)];
            int filled = in.readNBytes(head, 0, head.length);
            byte[] more = in.readNBytes(ORDINARY_BYTES + 1 - filled);
            if (filled < head.length || more.length > 0) {
                head = Arrays.copyOf(head, filled + more.length);
                System.arraycopy(more, 0, head, filled, more.length);
            }
            if (head.length > ORDINARY_BYTES) {
                var rest = BoundedInputStream.builder().setInputStream(in).get();
                return new Body(label, head, rest);
            }
            in.close();
            return of(label, head);
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    /** A body that can be read many times, however large it gets. */
    public static Body written(Label label, IOConsumer<OutputStream> writer) throws IOException {
        DeferredFileOutputStream out = DeferredFileOutputStream.builder()
                .setThreshold(ORDINARY_BYTES)
                .setPrefix("rowtap-")
                .setSuffix(".spool")
                .get();
        try (out) {
            writer.accept(out);
        } catch (IOException | RuntimeException e) {
            if (!out.isInMemory()) {
                Files.deleteIfExists(out.getPath());
            }
            throw e;
        }
        if (out.isInMemory()) {
            return of(label, out.getData());
        }
        Body large = read(label, out.toInputStream(), -1);
        large.spool = out.getPath();
        return large;
    }

    public Label label() {
        return label;
    }

    /** This body, which then tells when it is closed. */
    public Body whenClosed(Runnable action) {
        closed = action;
        return this;
    }

    /** Whether it is a gzip or a zip, which a workbook is too, and so may hold far more than its length. */
    public boolean isPacked() {
        return signature().startsWith(GZIP) || signature().startsWith(ZIP);
    }

    public boolean isOrdinary() {
        return rest == null;
    }

    /** The number of bytes that have been read from the source. */
    public long length() {
        return head.length + (rest == null ? 0 : rest.getCount());
    }

    public boolean isRepeatable() {
        return rest == null || spool != null;
    }

    /** The part that is in memory, as a body of its own. */
    public Body head() {
        return of(label, head);
    }

    /** The bytes in memory, which must not be changed. */
    public byte[] headBytes() {
        return head;
    }

    /** The first characters, as well as they can be read. */
    public String start(int bytes) {
        return start(bytes, requireNonNullElse(label.charset, UTF_8));
    }

    public String start(int bytes, Charset charset) {
        try (BOMInputStream in = withoutMark(new ByteArrayInputStream(head, 0, Math.min(bytes, head.length)))) {
            return new String(in.readAllBytes(), declared(in, charset));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first bytes, one to a character, to compare with {@link #ZIP} and the like. */
    public String signature() {
        return new String(head, 0, Math.min(head.length, 300), ISO_8859_1);
    }

    private static BOMInputStream withoutMark(InputStream in) throws IOException {
        return BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
    }

    private static Charset declared(BOMInputStream in, Charset otherwise) throws IOException {
        return in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : otherwise;
    }

    public InputStream open() throws IOException {
        if (spool != null && rest != null) {
            return new BufferedInputStream(Files.newInputStream(spool), 1 << 16);
        }
        InputStream start = new ByteArrayInputStream(head);
        return rest == null ? start : new SequenceInputStream(start, rest);
    }

    /** Refuses bytes that the charset has no character for, where a plain reader would put U+FFFD. */
    public Reader openText(Charset charset) throws IOException {
        BOMInputStream in = withoutMark(open());
        return new InputStreamReader(in, declared(in, charset).newDecoder());
    }

    /** Copies the bytes to a temporary file, which lasts until this body is closed. */
    public Path spool() throws IOException {
        if (spool == null) {
            Path file = Files.createTempFile("rowtap-", ".spool");
            // Files.copy would replace the file, and with it the permissions that keep it private.
            try (InputStream in = open();
                    OutputStream out = Files.newOutputStream(file)) {
                in.transferTo(out);
            } catch (IOException | RuntimeException e) {
                Files.deleteIfExists(file);
                throw e;
            }
            spool = file;
        }
        return spool;
    }

    @Override
    public void close() throws IOException {
        closed.run();
        if (spool != null) {
            Files.deleteIfExists(spool);
            spool = rest == null ? null : spool;
        }
        if (rest != null) {
            rest.close();
        }
    }
}
