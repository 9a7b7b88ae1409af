package io.rowtap.slice;

import static java.util.Objects.requireNonNull;

import io.rowtap.mark.Mark;
import io.rowtap.mark.MarkFormat;
import io.rowtap.mark.MarkRules;
import io.rowtap.mark.MarkSettings;
import io.rowtap.mark.NamedColumn;
import io.rowtap.row.ConversionException;
import io.rowtap.row.Conversions;
import io.rowtap.row.Layout;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.source.Shard;
import io.rowtap.text.Dates;
import io.rowtap.text.Spelling;
import io.rowtap.text.Text;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Divides a range of ids or time into chunks that meet exactly. */
public final class Chunks {
    public static final Set<String> PLACEHOLDERS = Set.of("chunk.start", "chunk.end");

    private static final Pattern REFORMATTED_END = Pattern.compile("chunk\\.end\\s*\\|");

    private final Settings settings;
    private final MarkFormat format;
    private final ZoneId zone;
    private final @Nullable ChunkPeriod period;
    private final @Nullable Mark lower;
    private final @Nullable Mark upper;
    private final boolean followsMark;

    private final NamedColumn divided;

    /**
     * Empty if the table is not read in chunks.
     *
     * @param marked whether the table has a mark that is a time or a number
     */
    public static Optional<Chunks> of(Settings settings, boolean marked, Layout known) {
        return SliceSettings.isChunked(settings) ? Optional.of(new Chunks(settings, marked, known)) : Optional.empty();
    }

    private Chunks(Settings settings, boolean marked, Layout known) {
        this.settings = settings;
        this.divided = new NamedColumn(SliceSettings.CHUNK_COLUMN, settings);
        this.zone = settings.get(RowSettings.TIME_ZONE);
        this.period = settings.find(SliceSettings.CHUNK_PERIOD).orElse(null);
        Optional<String> column = settings.find(SliceSettings.CHUNK_COLUMN);
        Optional<String> markColumn = settings.find(MarkSettings.COLUMN);
        boolean sameColumn =
                column.isPresent() && markColumn.map(Spelling::loose).equals(column.map(Spelling::loose));
        MarkFormat ofMark = marked ? MarkRules.of(settings, known).format() : null;
        boolean markIsNumber = ofMark != null && ofMark.isNumeric();
        // Ids with a lower bound of their own may be anything but the mark, which could be a version number.
        boolean impliedByIds = column.isEmpty() && !settings.has(SliceSettings.CHUNK_LOWER);
        boolean impliedByTime = !markIsNumber && (column.isEmpty() || markColumn.isEmpty());
        this.followsMark = ofMark != null && (sameColumn || (period != null ? impliedByTime : impliedByIds));
        if (period == null) {
            this.format = new MarkFormat(MarkFormat.Style.NUMERIC, null, Conversions.of(settings), false);
        } else if (ofMark != null && followsMark) {
            this.format = ofMark;
        } else {
            this.format = MarkFormat.of(settings, column.isEmpty() ? null : MarkFormat.typeOf(column.get(), known));
        }
        this.upper = bound(SliceSettings.CHUNK_UPPER);
        this.lower = bound(SliceSettings.CHUNK_LOWER);
        check();
    }

    private void check() {
        if (lower == null && !(followsMark && bound(MarkSettings.START) != null)) {
            throw settings.mistake(
                    SliceSettings.CHUNK_LOWER,
                    "chunks need somewhere to start. Set it" + (followsMark ? ", or incremental.start" : ""));
        }
        if (period == null && upper == null) {
            throw settings.mistake(SliceSettings.CHUNK_UPPER, "chunks of ids need the highest id. Set it");
        }
        if (lower != null && upper != null && lower.compareTo(upper) > 0) {
            throw settings.mistake(SliceSettings.CHUNK_UPPER, "it is below chunk.lower, so nothing would be read");
        }
    }

    private @Nullable Mark bound(Setting<String> setting) {
        String text = settings.find(setting).orElse(null);
        try {
            return text == null ? null : markOf(text);
        } catch (ConversionException misfit) {
            throw settings.mistake(setting, text + " cannot bound a chunk: " + misfit.getMessage());
        }
    }

    Mark markOf(Object value) throws ConversionException {
        Mark mark = format.read(value);
        if ((mark instanceof Mark.Time) != (period != null)) {
            String wanted = period == null ? "a number" : "a time. For epoch numbers, set incremental.format";
            throw new ConversionException("it is not " + wanted);
        }
        return mark;
    }

    /** Whether the mark is the highest of the values that the chunks divide, and so never passes {@code chunk.upper}. */
    public boolean divideMarkColumn() {
        return followsMark && settings.has(MarkSettings.COLUMN);
    }

    /** Whether the mark moves to the end of each finished chunk. */
    public boolean moveMark() {
        return followsMark && period != null;
    }

    /** The chunks of a run that asks for rows from a mark on. Shards have marks of their own, so they count from the table's start. */
    public Slicer from(@Nullable Mark askedFrom, Instant now, Shard shard) {
        Mark first = followsMark && askedFrom != null ? Mark.max(lower, askedFrom) : requireNonNull(lower);
        return (whole, reader) -> {
            Mark start = first instanceof Mark.Time time ? new Mark.Time(format.floor(time.instant())) : first;
            Mark last = end(now);
            Mark lowest = start;
            Mark origin =
                    shard.count() == 1 ? start : requireNonNull(lower != null ? lower : bound(MarkSettings.START));
            Iterator<Mark> boundaries = boundariesAfter(origin).iterator();
            for (long number = 0; start.compareTo(last) < 0; number++) {
                Mark boundary = boundaries.next();
                Mark end = boundary.compareTo(last) < 0 ? boundary : last;
                if (end.compareTo(start) > 0) {
                    if (shard.owns(number)
                            && !reader.test(narrow(whole, new Slice.Chunk(start, end, start.equals(lowest))))) {
                        return false;
                    }
                    start = end;
                }
            }
            return true;
        };
    }

    public Slice narrow(Slice slice, Slice.Chunk chunk) {
        return slice.within(chunk).with(Map.of("chunk.start", text(chunk.start()), "chunk.end", text(chunk.end())));
    }

    /** Empty if the source could not tell it from the whole. */
    public Optional<Slice.Chunk> firstHalf(Slice.Chunk chunk) {
        long rank = chunk.start().rank() + (chunk.end().rank() - chunk.start().rank()) / 2;
        Mark middle = period == null
                ? new Mark.Numeric(BigDecimal.valueOf(rank))
                : new Mark.Time(format.floor(Instant.ofEpochMilli(rank).truncatedTo(ChronoUnit.SECONDS)));
        return Optional.of(new Slice.Chunk(chunk.start(), middle, chunk.first()))
                .filter(half -> middle.compareTo(chunk.start()) > 0);
    }

    public Slice.Chunk between(String start, String end) {
        Function<String, Mark> mark =
                text -> period == null ? new Mark.Numeric(new BigDecimal(text)) : new Mark.Time(Instant.parse(text));
        return new Slice.Chunk(mark.apply(start), mark.apply(end), false);
    }

    public ChunkFilter filter() {
        return new ChunkFilter(this, divided, lower, upper == null ? null : end(Instant.EPOCH));
    }

    /** Where the last chunk of a run ends, if that goes by the clock. */
    public Optional<Mark> endByClock(Instant now) {
        return upper == null ? Optional.of(end(now)) : Optional.empty();
    }

    private Text text(Mark mark) {
        return Text.of(format.send(mark).text(), Text.Origin.RESPONSE);
    }

    private Stream<Mark> boundariesAfter(Mark start) {
        if (start instanceof Mark.Time time) {
            Stream<Instant> moments =
                    requireNonNull(period).boundariesAfter(time.instant().atZone(zone));
            return moments.map(format::floor).map(Mark.Time::new);
        }
        BigDecimal size = BigDecimal.valueOf(settings.get(SliceSettings.CHUNK_SIZE));
        return Stream.iterate(((Mark.Numeric) start).value().add(size), size::add)
                .map(Mark.Numeric::new);
    }

    /** The first value above the upper bound that the source can tell from it. */
    private Mark end(Instant now) {
        if (upper instanceof Mark.Numeric number) {
            return new Mark.Numeric(number.value().add(BigDecimal.ONE));
        }
        ZonedDateTime last = (upper instanceof Mark.Time time ? time.instant() : now).atZone(zone);
        // A formatter may cut the time of day off, and the mark would then pass hours that were not asked for.
        boolean wholeDay = settings.find(SliceSettings.CHUNK_UPPER)
                .map(text -> text.strip().matches("\\d{4}-\\d\\d-\\d\\d"))
                .orElseGet(() -> settings.keys().map(settings::written).anyMatch(REFORMATTED_END.asPredicate()));
        return Dates.PATTERN_UNITS.stream()
                .filter(unit -> wholeDay ? unit.isDateBased() : unit != ChronoUnit.MILLIS)
                .map(unit -> Dates.startOf(last, unit).plus(1, unit).toInstant())
                .map(format::floor)
                .filter(last.toInstant()::isBefore)
                .findFirst()
                .map(Mark.Time::new)
                .orElseThrow();
    }
}
