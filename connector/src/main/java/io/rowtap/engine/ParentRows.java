package io.rowtap.engine;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.decode.InferredSchema;
import io.rowtap.mark.NamedColumn;
import io.rowtap.offset.OffsetFields;
import io.rowtap.output.Message;
import io.rowtap.output.Output;
import io.rowtap.plan.TablePlan;
import io.rowtap.row.Conversions;
import io.rowtap.row.Row;
import io.rowtap.sent.RowVersions;
import io.rowtap.slice.Slice;
import io.rowtap.slice.SliceSettings;
import io.rowtap.slice.Slicer;
import io.rowtap.text.Text;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The rows of a parent table, as far as its child uses them. They are all read first, into a temporary file: a listing
 * that waited for each row's children would shift or expire meanwhile.
 */
final class ParentRows implements Slicer, Output, AutoCloseable {
    private final TablePlan parent;
    /** By the name of its placeholder. */
    private final Map<String, NamedColumn> columns = new LinkedHashMap<>();

    private final Set<String> secrets;
    private final InferredSchema ofChild;
    private final RowVersions versions = new RowVersions(null);
    private final TableReader reader;
    private final FileChannel file;
    private final DataOutputStream out;
    /** A key that two parents share tells neither, so those are known by their values. */
    private final Map<Long, Long> valuesByKey = new HashMap<>();

    private final Set<Long> sharedKeys = new HashSet<>();
    /** For each parent that is in the file, a sum of the versions of the rows that it stands for. */
    private final Map<Long, Long> written = new HashMap<>();

    private long count;
    private boolean complete;

    /** @param start the fields that the parent's mode starts from, if it is to go by its own mark */
    ParentRows(TablePlan parent, TableParts child, Optional<OffsetFields> start) {
        this.parent = parent;
        this.secrets = child.secrets().placeholders();
        this.ofChild = child.session().inferred();
        child.plan()
                .columnsOf(parent)
                .forEach((placeholder, column) ->
                        columns.put(placeholder, new NamedColumn(SliceSettings.PARENT, column)));

        this.reader = TableReader.ofParent(
                parent,
                start,
                child.session().learned().under("parent." + parent.name() + "."),
                child.task().feeding(this));
        try {
            this.file = FileChannel.open(
                    Files.createTempFile("rowtap-", ".parents"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
        this.out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    }

    /** Empty once all are read; else how long to wait before calling again. */
    Optional<Duration> read(Instant due) {
        try {
            Optional<Duration> wait = complete ? Optional.empty() : reader.proceed(due);
            complete = wait.isEmpty();
            return wait;
        } catch (RowtapException e) {
            throw new RowtapException(
                    "its parent " + parent.name() + " cannot be read: " + RowtapException.describe(e));
        }
    }

    boolean mayLackSome() {
        return reader.mayLackRows();
    }

    /** The state that the parent's mode has after the listing. */
    OffsetFields stateAfter() {
        return reader.modeState();
    }

    @Override
    public void emit(List<Message> batch) {
        try {
            for (Message message : batch) {
                if (message.content() == Message.Content.DEAD_LETTER) {
                    throw new RowtapException("a parent cannot be set aside, as its children would be lost: "
                            + RowtapException.excerpt(message.row().json()));
                } else if (message.content() == Message.Content.ROW
                        && !message.row().deleted()) {
                    write(message.row());
                }
            }
            out.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void write(Row row) throws IOException {
        Map<String, Text> values = new TreeMap<>();
        columns.forEach((name, column) -> Optional.ofNullable(column.valueOf(row, row))
                .ifPresent(value -> values.put(name, Text.of(textOf(value), Text.Origin.RESPONSE))));
        if (count == 0) {
            columns.forEach(
                    (name, column) -> column.typeIn(row).ifPresent(type -> ofChild.expectPlaceholder(name, type)));
        }
        long byValues = Slice.WHOLE.with(values).identity(secrets);
        long key = versions.identityOf(row, byValues);
        // Parents that differ only in a credential, and have no key, can only be told apart by that.
        long exact = versions.isKeyed(row) ? byValues : Slice.WHOLE.with(values).identity(Set.of());
        if (valuesByKey.computeIfAbsent(key, unused -> exact) != exact) {
            sharedKeys.add(key);
        }
        written.merge(Row.HASH.hashLongLongToLong(key, exact), versions.of(row, row), Long::sum);
        if (written.size() > count) {
            out.writeLong(key);
            out.writeLong(exact);

            for (String name : columns.keySet()) {
                out.writeBoolean(values.containsKey(name));
                out.writeUTF(values.getOrDefault(name, Text.EMPTY).toString());
            }
            count++;
        }
    }

    private static String textOf(Object value) {
        Object plain = value instanceof Double number && Double.isFinite(number) ? BigDecimal.valueOf(number) : value;
        return plain instanceof BigDecimal number
                ? number.stripTrailingZeros().toPlainString()
                : Conversions.cell(value).text();
    }

    @Override
    public void fail(RowtapException failure) {
        throw failure;
    }

    @Override
    public boolean each(Slice whole, Predicate<Slice> child) {
        try {
            var in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
            for (long i = 0; i < count; i++) {
                long key = in.readLong();
                long exact = in.readLong();
                long version = requireNonNull(written.get(Row.HASH.hashLongLongToLong(key, exact)));
                Map<String, Text> values = new HashMap<>();
                for (String name : columns.keySet()) {
                    boolean present = in.readBoolean();
                    String text = in.readUTF();
                    if (present) {
                        values.put(name, Text.of(text, Text.Origin.RESPONSE));
                    }
                }
                if (!child.test(whole.with(values)
                        .in(sharedKeys.contains(key) ? Row.HASH.hashLongLongToLong(key, exact) : key, version))) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static RowtapException failure(IOException e) {
        return new RowtapException(
                "the parents cannot be kept in a temporary file: " + RowtapException.excerpt(e.toString())
                        + ". Check the worker's java.io.tmpdir, and that no value is over 64 KB");
    }

    @Override
    public void close() {
        reader.close();
        try {
            file.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
