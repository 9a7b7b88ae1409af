package io.rowtap.source.document;

import io.rowtap.LocatedException;
import io.rowtap.RowtapException;
import io.rowtap.decode.RowDecoder;
import io.rowtap.format.Formats;
import io.rowtap.offset.Cursor;
import io.rowtap.path.Envelope;
import io.rowtap.row.Row;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Settings;
import io.rowtap.source.Delivery;
import io.rowtap.source.Outcome;
import io.rowtap.source.PageSink;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.Source;
import io.rowtap.source.SourceContext;
import io.rowtap.source.TableSession;
import io.rowtap.token.Body;
import java.io.IOException;
import java.util.List;

/** Reads a collection, page by page. */
final class DocumentSource implements Source {
    private final SourceContext call;
    private final Database database;
    private final String collection;
    private final Formats formats;
    private final RowDecoder shaper;

    DocumentSource(SourceContext call, Database database) {
        Settings settings = call.settings();
        this.call = call;
        this.database = database;
        this.collection = settings.find(Databases.COLLECTION)
                .or(database::namedCollection)
                .orElse(call.layout().table());
        this.formats = new Formats(settings.with(Formats.FORMAT, "json"));
        Settings rows =
                Pushdown.hasRowPerDocument(settings) ? settings.with(RowSettings.REPEAT_ELEMENT, "/") : settings;
        // A page of documents may well have none of a table's rare columns.
        this.shaper = call.with(rows).decoder(List.of(), false);
    }

    @Override
    public Outcome read(ReadRequest request, Cursor from, PageSink sink) {
        return call.session().outcomeOf(() -> scan(request, DocumentCursor.of(from), sink));
    }

    private Outcome scan(ReadRequest query, DocumentCursor from, PageSink sink) {
        String place = collection + " in " + database.describe();
        TableSession session = call.session();
        Delivery delivery = new Delivery(sink, session.monitor());
        boolean infers = RowSettings.infers(call.layout(), call.settings());
        if (infers) {
            session.inferred().expectKeys(session.retrier().call(() -> database.keys(collection)));
        }

        try (Database.Scan scan = database.scan(
                collection, call.settings(), session.shard(), Pushdown.of(call, query), from.position())) {
            for (long pages = from.pagesBefore(); ; pages++) {
                DocumentPage page = new DocumentPage(session.inferred(), infers && pages == 0 ? sampleSize() : 0);
                String next = scan.fill(page);

                Body body = page.finish("page " + (pages + 1) + " of " + place);
                session.received(body);
                Envelope envelope = shaper.read(body, formats, query.scope(), checking(scan, delivery));
                session.monitor().fetched(place, "read", body.length(), envelope.rowCount());
                if (next == null) {
                    return Outcome.Done.of("the collection has no more documents", delivery.rows(), envelope);
                } else if (delivery.hasEnough() || !sink.nextPage(new DocumentCursor(next, pages + 1))) {
                    return new Outcome.Stopped();
                }
            }
        } catch (RowtapException e) {
            throw LocatedException.at(place, e);
        } catch (IOException e) {
            throw new LocatedException(place + " has a document that cannot be read: " + RowtapException.describe(e));
        }
    }

    private static RowDecoder.Receiver checking(Database.Scan scan, Delivery delivery) {
        return new RowDecoder.Receiver() {
            @Override
            public void rows(List<Row> rows, Envelope envelope, boolean whole) {
                delivery.give(scan.checked(rows));
            }

            @Override
            public boolean hasEnough() {
                return delivery.hasEnough();
            }
        };
    }

    private int sampleSize() {
        int depth = call.settings().get(RowSettings.SCAN_DEPTH);
        return depth == 0 ? Integer.MAX_VALUE : depth;
    }
}
