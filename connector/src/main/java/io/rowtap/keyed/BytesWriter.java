package io.rowtap.keyed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Builds a key or a value of the {@link KeyedState}. It can be used again and again. */
public final class BytesWriter {
    private ByteBuffer bytes = Scratch.allocate(64);

    public BytesWriter clear() {
        bytes.clear();
        return this;
    }

    /** Starts a key. */
    public BytesWriter key(EntryKind kind) {
        return clear().oneByte(kind.code);
    }

    public BytesWriter oneByte(int value) {
        reserve(1).put((byte) value);
        return this;
    }

    /** Eight bytes. */
    public BytesWriter hash(long value) {
        reserve(Long.BYTES).putLong(value);
        return this;
    }

    /** Seven bits a byte, so that a small number is short. */
    public BytesWriter count(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            oneByte((int) rest | 0x80);
        }
        return oneByte((int) rest);
    }

    /** As a count, for a number that may be negative. */
    public BytesWriter number(long value) {
        return count((value << 1) ^ (value >> 63));
    }

    public BytesWriter text(String value) {
        byte[] encoded = value.getBytes(UTF_8);
        count(encoded.length).reserve(encoded.length).put(encoded);
        return this;
    }

    /** Appends some of a buffer as it is. */
    BytesWriter append(ByteBuffer from, int at, int length) {
        reserve(length).put(bytes.position(), from, at, length).position(bytes.position() + length);
        return this;
    }

    private ByteBuffer reserve(int more) {
        if (bytes.remaining() < more) {
            bytes = ByteBuffer.allocate(2 * (bytes.position() + more))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(bytes.flip());
        }
        return bytes;
    }

    ByteBuffer buffer() {
        return bytes;
    }

    public int length() {
        return bytes.position();
    }
}
