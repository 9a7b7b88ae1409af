package io.rowtap.script;

import io.rowtap.text.Scope;
import io.rowtap.text.Text;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that a script can read and write. */
abstract class Variables implements Scope {
    static final String ROWS_NEXT = "rows@next";

    private final Items items;
    private final Scope placeholders;
    private @Nullable Text rowsNext;

    Variables(Table table, Scope placeholders) {
        this.items = new Items(table.layout().names());
        this.placeholders = placeholders;
        table.connection()
                .forEach((name, value) -> items.named(Items.CONNECTION).set(name, Text.of(value, Text.Origin.USER)));
        table.inputs().forEach((name, value) -> items.named(Items.INPUT).set(name, Table.fill(value, placeholders)));
    }

    Items items() {
        return items;
    }

    /** What the script has set for the next page, if anything. */
    @Nullable
    Text rowsNext() {
        return rowsNext;
    }

    void set(String name, Text value) {
        Items.Ref target = items.target(name.strip());
        if (target.attribute().equalsIgnoreCase(ROWS_NEXT)) {
            rowsNext = value;
        } else {
            target.item().set(target.attribute(), value);
        }
    }

    @Override
    public @Nullable Text find(String name) {
        Items.Ref source = items.source(name);
        return source == null ? null : source.item().find(source.attribute());
    }

    @Override
    public List<Text> findAll(String name) {
        Items.Ref source = items.source(name);
        return source == null ? List.of() : source.item().values(source.attribute());
    }

    @Override
    public Clock clock() {
        return placeholders.clock();
    }
}
