package io.rowtap.format;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Text whose fields have fixed widths. They are trimmed. */
record FixedFormat(List<Integer> widths, Charset charset, TableOptions options) implements Format {
    @Override
    public Syntax syntax() {
        return Syntax.TABLE;
    }

    @Override
    public Tokens open(Body body) throws IOException {
        Reader text = body.openText(charset);
        return TableTokens.of(
                new Lines() {
                    private final char[] buffer = new char[1 << 14];
                    private final Fields.Packer fields = new Fields.Packer(true);
                    private final StringBuilder line = new StringBuilder();
                    private int at;
                    private int end;
                    private long number;
                    private boolean afterReturn;

                    // BufferedReader.readLine would take a line of any length into memory.
                    @Override
                    public @Nullable Line next() throws IOException {
                        line.setLength(0);
                        while (at < end || fill()) {
                            char c = buffer[at++];
                            boolean secondHalf = afterReturn && c == '\n';
                            afterReturn = c == '\r';
                            if (c != '\n' && c != '\r') {
                                line.append(c);
                            } else if (!secondHalf) {
                                return cut(line.toString(), ++number, fields);
                            }
                        }
                        return line.isEmpty() ? null : cut(line.toString(), ++number, fields);
                    }

                    private boolean fill() throws IOException {
                        if (line.length() > Tokens.MAX_ROW_CHARS) {
                            throw Tokens.tooLarge("line " + (number + 1));
                        }
                        at = 0;
                        end = text.read(buffer);
                        return end > 0;
                    }

                    @Override
                    public void close() throws IOException {
                        text.close();
                    }
                },
                options,
                "\t");
    }

    /** What lies beyond the last width is one more field, which makes the row a bad one. */
    private Lines.Line cut(String line, long number, Fields.Packer fields) {
        char[] characters = line.toCharArray();
        int from = 0;
        for (int width : widths) {
            int to = from;
            for (int taken = 0; taken < width && to < line.length(); taken++) {
                to += Character.charCount(line.codePointAt(to));
            }
            fields.add(characters, from, to);
            from = to;
        }
        if (!line.substring(from).isBlank()) {
            fields.add(characters, from, characters.length);
        }
        return new Lines.Line(number, fields.take(), null);
    }
}
