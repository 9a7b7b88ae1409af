package io.rowtap.row;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.settings.Setting;
import io.rowtap.settings.SettingException;
import io.rowtap.settings.Settings;
import io.rowtap.text.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** The columns, and the objects with all that is in them, that {@code exclude.columns} and {@code hash.columns} name. */
public record HiddenColumns(Map<String, Mask> masks) {
    public static HiddenColumns of(Settings settings) {
        Map<String, Mask> masks = new LinkedHashMap<>();
        settings.find(RowSettings.EXCLUDE).orElse(List.of()).forEach(name -> masks.put(name, Mask.DROP));
        for (String name : settings.find(RowSettings.HASH).orElse(List.of())) {
            String key = settings.find(RowSettings.HASH_KEY)
                    .orElseThrow(() -> settings.mistake(
                            RowSettings.HASH_KEY,
                            "hash.columns needs it, as a hash without a secret can be undone by guessing"));
            masks.putIfAbsent(name, new Mask(ByteString.encodeUtf8(key)));
        }
        return new HiddenColumns(masks);
    }

    /** Null for a column that is not hidden. */
    @Nullable
    Mask of(Column column) {
        return masks.keySet().stream()
                .filter(name -> covers(name, column))
                .findFirst()
                .map(masks::get)
                .orElse(null);
    }

    public boolean hides(String column) {
        return of(new Column(column, ColumnType.STRING)) != null;
    }

    /** The last word of each name. A text that has one of these may have a hidden value beside it. */
    public List<String> words() {
        return masks.keySet().stream()
                .map(name -> key(name).replaceAll("_+$", "").replaceFirst(".*_", ""))
                .toList();
    }

    /** Names are compared as field names, in any case. */
    private static String key(String name) {
        return FieldNames.legal(name).toLowerCase(Locale.ROOT);
    }

    /** Whether a name is the column's own, in any spelling that settings take, or that of an object on the way to it. */
    private static boolean covers(String name, Column column) {
        return column.isNamed(name)
                || Stream.of(
                                List.of(column.name().split("\\.", -1)),
                                column.path().leadingNames())
                        .anyMatch(steps -> IntStream.rangeClosed(1, steps.size())
                                .anyMatch(length -> key(String.join(".", steps.subList(0, length)))
                                        .equals(key(name))));
    }

    /** The names that cover none of these columns. */
    public List<String> unusedBy(List<Column> columns) {
        return masks.keySet().stream()
                .filter(name -> columns.stream().noneMatch(column -> covers(name, column)))
                .toList();
    }

    /**
     * Refuses a layout that would send a value which a name means.
     *
     * @param blanks the members that have only been null; null if the layout can gain no columns, so that each name must cover one
     */
    public void check(Layout layout, @Nullable List<Column> blanks) {
        List<Column> all = Stream.concat(
                        layout.columns().stream(), requireNonNullElse(blanks, List.<Column>of()).stream())
                .toList();
        List<Column> visible = layout.columns().stream()
                .filter(column -> of(column) == null && column.path().fact().isEmpty())
                .toList();
        masks.forEach((name, mask) -> {
            List<Column> covered =
                    all.stream().filter(column -> covers(name, column)).toList();
            Setting<?> setting = mask.equals(Mask.DROP) ? RowSettings.EXCLUDE : RowSettings.HASH;
            for (Column other : visible) {
                boolean holds = covered.isEmpty()
                        ? key(name).startsWith(key(other.name()) + "_")
                        : covered.stream().anyMatch(column -> other.path().holds(column.path()));
                if (holds && other.type().equals(ColumnType.STRING)) {
                    throw new SettingException(
                            setting.key(),
                            setting + ": " + other.name() + " is sent whole, as text, so " + name
                                    + " cannot be taken out of it. Name " + other.name() + " too, or in its place");
                } else if (covered.isEmpty()
                        && other.name().contains(".")
                        && key(other.name()).endsWith("_" + key(name))) {
                    throw new SettingException(
                            setting.key(),
                            setting + ": there is no column " + name + ". Did you mean " + other.name() + "?");
                }
            }
            if (covered.isEmpty()
                    && (blanks == null
                            || Spelling.nearest(name, new Layout("", visible).names())
                                    .isPresent())) {
                throw new SettingException(setting.key(), setting + ": " + layout.lacks(name));
            }
        });
    }
}
