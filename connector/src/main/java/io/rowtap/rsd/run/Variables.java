package io.rowtap.rsd.run;

import static java.util.stream.Collectors.joining;

import io.rowtap.rsd.vendor.Item;
import io.rowtap.rsd.vendor.Items;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.text.Scope;
import io.rowtap.text.Text;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that a script can read and write. */
abstract class Variables implements Scope {
    final Script script;
    final Items items;
    private final Clock clock;
    /** What the script has set for the next page, if anything. */
    @Nullable
    Text rowsNext;

    Variables(Script script, Inputs table, Item inputs, Clock clock) {
        this.script = script;
        this.items = new Items(script.info().columns());
        this.clock = clock;
        items.named(Items.CONNECTION).assignAll(table.connectionItem());
        items.named(Items.INPUT).assignAll(inputs);
    }

    void set(String name, Text value) {
        Items.Ref target = items.target(name.strip());
        if (target.attribute().equalsIgnoreCase(Items.ROWS_NEXT)) {
            rowsNext = value.length() == 0 ? null : value;
        } else {
            target.item().set(target.attribute(), value);
        }
    }

    void unset(String name) {
        Items.Ref target = items.owner(name);
        rowsNext = target.attribute().equalsIgnoreCase(Items.ROWS_NEXT) ? null : rowsNext;
        target.item().remove(target.attribute());
    }

    @Override
    public @Nullable Text find(String name) {
        if (name.equalsIgnoreCase("_query.selectcolumns")) {
            Stream<String> names = script.info().columns().stream().map(column -> "[" + column.name() + "]");
            return Text.of(names.collect(joining(",")));
        }
        Items.Ref source = items.source(name);
        return source == null ? null : source.item().find(source.attribute());
    }

    @Override
    public List<Text> findAll(String name) {
        Items.Ref source = items.source(name);
        return source == null ? List.of() : source.item().values(source.attribute());
    }

    /** A column that a row has no value for reads as nothing, and so does the count of a name that has none. */
    @Override
    public @Nullable Text standIn(String name) {
        return items.isNullInRow(name) ? Text.EMPTY : name.endsWith("#") ? Text.of("0") : null;
    }

    @Override
    public @Nullable String keyOf(String name) {
        return ScriptSettings.keyOf(name);
    }

    @Override
    public Clock clock() {
        return clock;
    }
}
