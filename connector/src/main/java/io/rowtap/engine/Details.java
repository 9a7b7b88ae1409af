package io.rowtap.engine;

import io.rowtap.offset.Cursor;
import io.rowtap.plan.AllSettings;
import io.rowtap.plan.DetailSettings;
import io.rowtap.plan.TablePlan;
import io.rowtap.retry.RejectedRequestException;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.row.Conversions;
import io.rowtap.row.Row;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.source.Outcome;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.Source;
import io.rowtap.source.SourceContext;
import io.rowtap.source.TableSession;
import io.rowtap.state.Position;
import io.rowtap.text.Scope;
import io.rowtap.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads each row again from a URL of its own, for a source that lists its rows only in part. */
final class Details {
    private final Settings settings;
    private final TableSession session;
    private final Source source;
    private final Scope inputs;

    Details(TablePlan plan, Source.Factory sources, TableSession session) {
        this.settings = plan.settings();
        this.session = session;
        this.inputs = plan.table().placeholders(Scope.EMPTY);
        SourceContext table = plan.table().context(session);
        String uri = DetailSettings.URI.key();
        Map<String, Text> own = Map.of(
                SourceContext.URI.key(), settings.text(uri).orElseThrow(),
                RowSettings.REPEAT_ELEMENT.key(), Text.of(settings.get(DetailSettings.PATH)));
        Settings ofTable = settings.filter(key -> RowSettings.DATE_ORDER.matches(key)
                || AllSettings.catalog().find(key).map(Setting::reach).orElse(null) == Setting.Reach.TABLE);
        Settings all = new Settings(List.of(new Settings.Layer(own, key -> settings.configKey(uri)))).over(ofTable);
        SourceContext call = new SourceContext(all, table.layout(), List.of(), false, uri, table.files(), session);
        this.source =
                sources.open(call, Scope.EMPTY.with(standIn -> Text.of("1")).with(inputs));
    }

    boolean appliesAfter(Position position) {
        return position.finished() != null || settings.get(DetailSettings.WHEN).equals("always");
    }

    /** Gives the whole rows in order, and the wait that interrupted it, if one did. Tombstones and bad rows stay as they are. */
    Optional<Outcome> complete(List<Row> partial, Scope run, Consumer<Row> whole) {
        List<@Nullable ReadRequest> requests = partial.stream()
                .<@Nullable ReadRequest>map(row -> row.deleted() || row.problem() != null
                        ? null
                        : ReadRequest.of(run.with(inputs).with(valuesOf(row))))
                .toList();
        for (int i = 0; i < partial.size(); i++) {
            int concurrency = session.inFlight().limit();
            requests.subList(i + 1, Math.min(partial.size(), i + concurrency)).stream()
                    .filter(Objects::nonNull)
                    .forEach(source::anticipate);
            Row listed = partial.get(i);
            ReadRequest request = requests.get(i);
            if (request == null) {
                whole.accept(listed);
                continue;
            }
            List<Row> rows = new ArrayList<>();
            Outcome outcome = source.read(request, Cursor.FIRST, batch -> {
                rows.addAll(batch);
                return true;
            });
            if (outcome instanceof Outcome.Wait) {
                return Optional.of(outcome);
            } else if (outcome instanceof Outcome.Rejected rejected) {
                return Optional.of(afterRefusal(rejected.cause(), listed));
            }
            if (rows.size() == 1) {
                whole.accept(rows.get(0));
            } else {
                whole.accept(listed.withProblem("detail.uri gives " + rows.size() + " rows for it. Check detail.path"));
            }
        }
        return Optional.empty();
    }

    /** A row that is not found may have gone since it was listed, so the list is read again. */
    private Outcome afterRefusal(RejectedRequestException refusal, Row listed) {
        if (refusal.status() != 404 && refusal.status() != 410) {
            throw refusal;
        }
        String cause = "detail.uri does not find it: " + refusal.getMessage();
        return new Outcome.Wait(session.retrier().waitAfter(RetriableSourceException.badReply(listed.place(), cause)));
    }

    private static Scope valuesOf(Row row) {
        return name -> {
            Object value = name.startsWith(DetailSettings.PLACEHOLDER_PREFIX)
                    ? row.get(row.layout().indexOf(name.substring(DetailSettings.PLACEHOLDER_PREFIX.length())))
                    : null;
            return value == null ? null : Text.of(Conversions.cell(value).text(), Text.Origin.RESPONSE);
        };
    }
}
