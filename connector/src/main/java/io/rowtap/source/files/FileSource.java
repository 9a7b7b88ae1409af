package io.rowtap.source.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.rowtap.LocatedException;
import io.rowtap.RowtapException;
import io.rowtap.decode.RowDecoder;
import io.rowtap.format.Formats;
import io.rowtap.offset.Cursor;
import io.rowtap.path.Envelope;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.row.HiddenColumns;
import io.rowtap.row.Row;
import io.rowtap.source.Delivery;
import io.rowtap.source.Outcome;
import io.rowtap.source.PageSink;
import io.rowtap.source.Prefetcher;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.ReplyBudget;
import io.rowtap.source.Shard;
import io.rowtap.source.Source;
import io.rowtap.source.SourceContext;
import io.rowtap.source.TableSession;
import io.rowtap.storage.Entry;
import io.rowtap.storage.SizedStream;
import io.rowtap.storage.remote.Stores;
import io.rowtap.text.Scope;
import io.rowtap.token.Body;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;

/** Reads the files that a URI names, in the order of their names, and later only those that are new or changed. */
public final class FileSource implements Source {
    /** Each takes one of the threads that all tables of a task fetch on. */
    private static final int MOST_SMALL_FILES = 40;

    private final SourceContext context;
    private final TableSession session;
    private final Stores.Location place;
    private final List<String> hiddenWords;
    private final Formats formats;
    private final RowDecoder decoder;
    private final Prefetcher<Body> prefetcher;

    /** The files that the sampler has fetched, by their indexes, until their turns come. */
    private final Map<Integer, Body> sampled = new HashMap<>();

    /** Makes no request. */
    public FileSource(SourceContext context, Stores.Location place, Executor executor) {
        this.context = context;
        this.session = context.session();
        this.place = place;
        this.hiddenWords = HiddenColumns.of(context.settings()).words();
        this.formats = new Formats(context.settings());
        this.decoder = context.decoder(List.of(), true);
        this.prefetcher = new Prefetcher<>(executor);
    }

    @Override
    public Outcome read(ReadRequest request, Cursor from, PageSink sink) {
        try {
            return session.outcomeOf(() -> {
                FileCursor start = FileCursor.of(from);
                Ledger ledger = new Ledger(session.state(), request.baseline());
                Worklist files = start.files() != null ? start.files() : list(ledger, start);
                if (!files.leadsTo(start)) {
                    return new Outcome.CursorExpired("the files of " + name(place.plainPath())
                            + " that the run had read are no longer the same");
                }
                new Sampler(context, formats).prime(files, index -> take(files, index), sampled::put);
                Outcome outcome = read(files, start.index(), request.scope(), sink);
                return outcome instanceof Outcome.Done done
                        ? done.withBaseline(ledger.after(files.all()))
                                .with(files.lacksSome ? Outcome.Coverage.UNEXPLAINED_END : Outcome.Coverage.WHOLE)
                        : outcome;
            });
        } finally {
            prefetcher.drop(any -> true);
            sampled.clear();
            place.store().rest();
        }
    }

    private Worklist list(Ledger ledger, FileCursor start) {
        String where = name(place.plainPath());
        try {
            FilePattern.Listing listing = listing();
            Shard shard = context.main() ? session.shard() : Shard.ALL;
            List<Listed> own = listing.files().stream()
                    .filter(file -> shard.owns(Row.HASH.hashCharsToLong(file.path())))
                    .toList();
            Set<Long> known = ledger.known(own);
            List<Listed> unread = listing.single() && session.isPreview()
                    ? List.of()
                    : own.stream().filter(file -> !known.contains(file.id())).toList();
            Set<Listed> changing = StillFiles.changing(
                    unread, place.isRemote(), session, () -> listing().files());
            // A script that lacked the rows of one of its other calls would make wrong ones of its own.
            boolean mayLeaveSome = session.hasLaterRuns() && context.main() && !listing.single();
            for (Listed file : changing) {
                if (!mayLeaveSome) {
                    throw RetriableSourceException.passing(name(file.path()), "is still being written", null);
                }
                session.monitor().warn(name(file.path()) + " is still being written, so it is left for a later run");
            }
            return new Worklist(own, changing, listing.single(), known, start);
        } catch (IOException e) {
            throw failure(where, e);
        } catch (RowtapException e) {
            throw LocatedException.at(where, e);
        }
    }

    private FilePattern.Listing listing() throws IOException {
        return FilePattern.parse(place.path()).list(place.store(), session.monitor());
    }

    /** Many files may go at once, so one listing serves for all that it lacks. */
    private boolean isStillListed(Worklist files, Listed file) throws IOException {
        if (files.relisted == null || files.relisted.contains(file.path())) {
            files.relisted = listing().files().stream().map(Listed::path).collect(toSet());
        }
        return files.relisted.contains(file.path());
    }

    private Outcome read(Worklist files, int first, Scope scope, PageSink sink) {
        Envelope envelope = Envelope.empty();
        long rows = 0;
        for (int index = first; index < files.size(); index++) {
            if (index > first && !sink.nextPage(files.cursorAt(index))) {
                return new Outcome.Stopped();
            }
            Delivery delivery = new Delivery(sink, session.monitor());
            envelope = readFile(files, index, scope, delivery);
            rows += envelope.rowCount();
            if (delivery.hasEnough()) {
                return new Outcome.Stopped();
            }
        }
        String ifNone = files.all().isEmpty() ? "no file matches" : "no file is new or changed";
        String ifSome = files.single ? "the file has no more rows" : "all " + files.size() + " files were read";
        return Outcome.Done.of(files.size() == 0 ? ifNone : ifSome, rows, envelope);
    }

    /**
     * Gives a file, and starts on those after it. A second try fetches it anew. More than {@code concurrency} are under way only
     * while all of them are small, so a large one always finds a login of its own.
     */
    private Body take(Worklist files, int index) {
        int concurrency = context.settings().get(SourceContext.CONCURRENCY).steady();
        // A preview fetches on its own thread, so more would only hold up its first rows.
        int most =
                session.isPreview() ? 0 : Math.min(concurrency * place.store().smallFilesAtOnce(), MOST_SMALL_FILES);
        int end = Math.min(files.size(), index + Math.max(concurrency, files.smallFrom(index, most)));
        for (int ahead = index + 1; ahead < end; ahead++) {
            if (!sampled.containsKey(ahead)) {
                Prefetcher.Attempt<Body> fetch = fetch(files.get(ahead), ahead >= index + concurrency);
                prefetcher.start(new Prefetcher.Job<>(ahead, fetch, body -> Optional.empty()));
            }
        }
        if (sampled.containsKey(index)) {
            return requireNonNull(sampled.remove(index));
        }
        return prefetcher.has(index)
                ? prefetcher.take(index)
                : fetch(files.get(index), false).run();
    }

    /** @param early whether it is beyond {@code concurrency}. Then it gives up, so that an outage costs no wait for each */
    private Prefetcher.Attempt<Body> fetch(Listed file, boolean early) {
        Body.Label label = new Body.Label(name(file.path()), file.name(), "", null, hiddenWords);
        long size = file.file().size();
        Function<ReplyBudget.Patience, Optional<Body>> read = patience -> Uncheck.get(() -> session.memory()
                .read(size, patience, () -> Body.read(label, file.file().open(), size)));
        return new Prefetcher.Attempt<>() {
            @Override
            public Body run() {
                return read.apply(ReplyBudget.Patience.ENDLESS).orElseThrow();
            }

            @Override
            public Optional<Body> runAhead() {
                try {
                    return read.apply(ReplyBudget.Patience.NONE);
                } catch (RetriableSourceException passing) {
                    if (early) {
                        return Optional.empty();
                    }
                    throw passing;
                }
            }
        };
    }

    /** Tries again for as long as none of the file's rows has left. */
    private Envelope readFile(Worklist files, int index, Scope scope, Delivery delivery) {
        String where = name(files.get(index).path());
        try {
            return session.retrier()
                    .call(() -> attempt(files, index, scope, delivery, where), () -> delivery.rows() == 0);
        } catch (RowtapException e) {
            throw LocatedException.at(where, e);
        }
    }

    private Envelope attempt(Worklist files, int index, Scope scope, Delivery delivery, String where) {
        Listed file = files.get(index);
        try (Body body = take(files, index)) {
            if (context.main()) {
                session.received(body);
            }
            Envelope envelope = decoder.read(body, formats, file.facts(scope), delivery);
            session.monitor().fetched(where, "read", body.length(), envelope.rowCount());
            return envelope;
        } catch (RetriableSourceException passing) {
            throw passing;
        } catch (IOException | LocatedException e) {
            return recover(files, index, e, where);
        } catch (UncheckedIOException e) {
            return recover(files, index, requireNonNull(e.getCause()), where);
        }
    }

    /** Asks the store what has become of a file that could not be read. */
    private Envelope recover(Worklist files, int index, Exception cause, String where) {
        try {
            Entry now = place.store().find(files.get(index).path()).orElse(null);
            if (now == null && !files.single) {
                if (isStillListed(files, files.get(index))) {
                    throw RetriableSourceException.badReply(
                            where,
                            "it is listed, but cannot be opened by that name. Rename it, or leave it out by a pattern in uri");
                }
                files.forget(index);
                session.monitor().note(where + " has gone since it was listed");
                return Envelope.empty();
            } else if (cause instanceof SizedStream.FileChangedException && now instanceof Entry.File file) {
                files.replace(index, file);
                throw RetriableSourceException.passing(where, "changed while it was being read", null);
            }
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
        throw cause instanceof IOException failure ? failure(where, failure) : (RuntimeException) cause;
    }

    private RowtapException failure(String where, IOException e) {
        if (e instanceof NoSuchFileException missing) {
            return new LocatedException("there is no file or folder " + name(missing.getFile()) + ". Check uri");
        }
        return place.isRemote()
                ? RetriableSourceException.ofBrokenBody(where, e)
                : new LocatedException(where + " cannot be read: "
                        + (e instanceof AccessDeniedException ? "permission is denied" : RowtapException.describe(e)));
    }

    private String name(String path) {
        return place.origin() + path;
    }
}
