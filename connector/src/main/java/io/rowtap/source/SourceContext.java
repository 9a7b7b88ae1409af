package io.rowtap.source;

import io.rowtap.decode.DecodeSpec;
import io.rowtap.decode.RowDecoder;
import io.rowtap.path.Probe;
import io.rowtap.row.Layout;
import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;
import io.rowtap.storage.Store;
import io.rowtap.text.Template;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a source is opened for.
 *
 * @param probes values that the caller wants from each response
 * @param main whether its rows are the table's, as opposed to something that a script needs on the way
 * @param site tells the calls of one script apart; empty for the table's only call
 * @param files gives the files that a setting may name
 */
public record SourceContext(
        Settings settings,
        Layout layout,
        List<Probe> probes,
        boolean main,
        String site,
        Function<Setting<?>, Store> files,
        TableSession session) {
    public static final Group GROUP = new Group("Source", Setting.Reach.MAIN_CALL);
    public static final Setting<Template> URI = GROUP.with(Trait.SELECTS_ROWS, Trait.REQUEST_ONLY, Trait.LOCATES_FILE)
            .optional(
                    "uri",
                    Type.TEMPLATE,
                    "Where the rows come from: a URL; a file, folder or pattern in a [store](stores.md); a [database](databases.md); or the name of a file in the profile.",
                    "URI");
    public static final Setting<Concurrency> CONCURRENCY = GROUP.define(
            Setting.Reach.TABLE,
            "concurrency",
            Concurrency.TYPE,
            "1",
            "Requests in flight for one table: offset and numbered pages, chunks, loop values, parents, files or DynamoDB's segments. `auto` finds what an API takes, up to 32, and is 4 for files and DynamoDB.");
    public static final Setting<Duration> TIMEOUT = GROUP.with(Trait.NETWORK)
            .define(
                    Setting.Reach.TABLE,
                    "timeout.ms",
                    Type.count(0, Integer.MAX_VALUE).map("milliseconds", Duration::ofMillis),
                    "300000",
                    "The longest silence from the source; 0 is no limit. Over HTTP, unfinished headers or under 1 KB of a body in this time count as silence.");

    public SourceContext with(Settings other) {
        return new SourceContext(other, layout, probes, main, site, files, session);
    }

    /**
     * The decoder for this call's rows and these further probes.
     *
     * @param expectsColumns whether rows with none of the table's columns show a mistake
     */
    public RowDecoder decoder(List<Probe> more, boolean expectsColumns) {
        Set<DecodeSpec.Wish> wishes = main && expectsColumns ? Set.of(DecodeSpec.Wish.SOME_COLUMN) : Set.of();
        List<Probe> all = Stream.concat(probes.stream(), more.stream()).toList();
        return session.decoder(DecodeSpec.of(layout, main ? session.inferred() : null, settings, all, wishes));
    }
}
