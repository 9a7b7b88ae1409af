package io.rowtap.mark;

import io.rowtap.RowtapException;
import io.rowtap.row.ColumnType;
import io.rowtap.row.LayoutCache;
import io.rowtap.row.Row;
import io.rowtap.row.TopRows;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the column that a setting names in rows whose layouts may differ and grow. */
public final class NamedColumn {

    private final Setting<String> setting;
    private final @Nullable String name;
    private final LayoutCache<Integer> indexes;
    private @Nullable String ownTable;
    private @Nullable Object last;
    private final TopRows tops = new TopRows();

    public NamedColumn(Setting<String> setting, Settings settings) {
        this(setting, settings.find(setting).orElse(null));
    }

    /** @param name null if the setting is not set */
    public NamedColumn(Setting<String> setting, @Nullable String name) {
        this.setting = setting;
        this.name = name;
        this.indexes = new LayoutCache<>(layout -> name == null ? -1 : layout.indexOf(name));
    }

    /**
     * Looks under the name that the column was read with, then under the one that it is sent with. Under Relational, a
     * child goes with the top row that came before it, whatever its own columns are called.
     */
    public @Nullable Object valueOf(Row read, @Nullable Row ready) {
        if (tops.isChild(read)) {
            return last;
        }
        last = null;
        Row holder = in(read) >= 0 || ready == null ? read : ready;
        int index = in(holder);
        if (index >= 0) {
            ownTable = holder.layout().table();
            last = holder.get(index);
        } else if (name != null
                && ready != null
                && (ownTable == null || ownTable.equals(read.layout().table()))) {
            throw new RowtapException(setting + ": " + read.layout().lacks(name));
        }
        return last;
    }

    public Optional<ColumnType> typeIn(Row row) {
        return in(row) < 0
                ? Optional.empty()
                : Optional.of(row.layout().columns().get(in(row)).type());
    }

    private int in(Row row) {
        return indexes.get(row.layout());
    }
}
