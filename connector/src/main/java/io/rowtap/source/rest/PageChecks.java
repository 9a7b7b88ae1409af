package io.rowtap.source.rest;

import io.rowtap.decode.RowDecoder;
import io.rowtap.http.Page;
import io.rowtap.http.Reply;
import io.rowtap.http.ResponseClassifier;
import io.rowtap.paging.PageCursor;
import io.rowtap.paging.PagingGuard;
import io.rowtap.path.Envelope;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.retry.Retrier;
import io.rowtap.source.ReadRequest;
import io.rowtap.token.MalformedException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges the replies to one page's tries: a page, an error, or the end of the rows. */
final class PageChecks {
    static final Set<Integer> PAST_THE_END = Set.of(400, 404, 416);
    private static final Pattern ARRAY_OF_OBJECTS = Pattern.compile("\\s*\\[\\s*\\{");
    private static final String NAME_IT = " (if that means that there are no rows, name it in empty.when)";

    private final RestResource resource;
    private final KnownReplies known;
    private final PagingGuard guard;
    private final Retrier retrier;
    private final @Nullable Page before;
    private boolean unexplained;

    /** @param before the read's last page with rows, unless it has been interrupted since */
    PageChecks(RestResource resource, KnownReplies known, PagingGuard guard, @Nullable Page before) {
        this.before = before;
        this.resource = resource;
        this.known = known;
        this.guard = guard;
        this.retrier = resource.context.session().retrier();
    }

    /** Whether a refusal is this source's way to say that the page is past its last. */
    boolean isPastTheEnd(Reply reply, ReadRequest request) {
        ReadRequest.Sequel sequel = guard.current().isFirst() ? request.sequel() : guard.sequel();
        boolean may = PAST_THE_END.contains(reply.status())
                && sequel != ReadRequest.Sequel.NONE
                && !resource.classifier.namesEmptyReplies();
        if (may && sequel == ReadRequest.Sequel.COUNTED_AFTER_SHORT_PAGE) {
            known.setEnd(reply);
        }
        return may && known.isEnd(reply);
    }

    void checkStatus(Reply reply, String place) {
        resource.classifier.checkStatus(
                reply,
                place,
                resource.paging
                        .remedyForMissingPage()
                        .filter(unused -> PAST_THE_END.contains(reply.status())
                                && guard.current().rowsBefore() > 0)
                        .orElseGet(() -> ResponseClassifier.remedy(reply.status())));
    }

    /** Where more was promised, a reply with no place for rows and no word on paging is not an empty page but none at all. */
    void checkPromise(Page page) {
        if (guard.expectsMore()
                && !page.envelope().hasRowPath()
                && resource.locators().allMatch(locator -> locator.find(page).isEmpty())) {
            throw new MalformedException("it has neither rows nor paging values, though the page before promised more");
        }
    }

    /** Whether unfamiliar rows are rather a message, going by the pages before. Replies of one object each may differ in any way. */
    boolean isNoRow(Envelope envelope, RowDecoder.Unfamiliar how) {
        return switch (how) {
            case NO_COLUMN -> guard.current().pagesBefore() > 0 || (envelope.rowCount() == 1 && known.hasHadList());
            case FEW_COLUMNS -> known.hasHadArray();
        };
    }

    static RetriableSourceException unfamiliar(Reply reply, RowDecoder.Unfamiliar how, String place) {
        String cause = switch (how) {
            case NO_COLUMN -> "it has none of the table's columns";
            case FEW_COLUMNS -> "it is one object with few of the table's columns, where pages are arrays";
        };
        return RetriableSourceException.badReply(
                place, cause + ", in " + reply.excerpt() + NAME_IT + ". If it has rows, set error.path to nothing");
    }

    /** Learns from a page with rows, and throws for one without them that is in doubt. */
    void checkWhole(Reply reply, Page page, String place) {
        PageCursor at = guard.current();
        if (page.rows() > 0) {
            known.sawRows(EmptyReply.membersOf(page.envelope()));
            boolean isArray = ARRAY_OF_OBJECTS.matcher(reply.body().signature()).lookingAt();
            if (isArray || page.rows() > 1) {
                known.sawList(isArray);
            }
        } else if (reply.status() == 202) {
            throw notReady(reply, place);
        } else if (reply.status() != 204) {
            checkTotal(reply, page, place);
            known.sawNoRows(EmptyReply.membersOf(page.envelope()));
            EmptyReply empty = new EmptyReply(page.envelope(), reply.url(), known);
            boolean backed = guard.isBacked(resource.summaryOf(page, at));
            // A script's other calls may be actions, which must not be repeated for want of rows.
            if (((!backed || empty.hasOtherCode()) && resource.context.main())
                    || (!page.envelope().hasRowPath() && empty.error().isPresent())) {
                empty.doubt().ifPresent(doubt -> settle(empty, doubt, reply, place));
                unexplained = !known.hasEnvelope() && empty.doubt().isPresent();
            }
        }
    }

    /** A source that is in trouble may answer that it has no rows at all, right after it has promised many. */
    private void checkTotal(Reply reply, Page empty, String place) {
        long promised = before == null ? 0 : resource.totalOf(before).orElse(0L);
        if (before != null
                && promised - empty.rowsBefore() >= guard.current().largestBefore()
                && resource.totalOf(empty)
                        .filter(total -> total < empty.rowsBefore())
                        .isPresent()) {
            throw RetriableSourceException.badReply(
                    place,
                    "it has no rows, though the page before promised " + promised + " in all, in " + reply.excerpt()
                            + NAME_IT);
        }
    }

    static RetriableSourceException notReady(Reply accepted, String place) {
        return RetriableSourceException.passing(
                place, "answered 202 and has no rows yet", ResponseClassifier.askedWait(accepted));
    }

    /** Returns if the reply is to be taken for an empty page. */
    private void settle(EmptyReply empty, String doubt, Reply reply, String place) {
        Optional<String> error = empty.error().filter(unused -> resource.classifier.looksForErrors());
        boolean remembered = error.isEmpty() && known.isEmptyPage(empty.form());

        if (remembered && (!guard.followsFullPage() || retrier.badReplies() > 0)) {
            return;
        } else if (error.isEmpty() && retrier.isLastTry()) {
            known.addEmptyPage(empty.form());
            return;
        }

        throw RetriableSourceException.badReply(place, doubt + ", in " + reply.excerpt() + NAME_IT);
    }

    /** Whether the reply was taken for an empty page with no page of rows to compare it with. */
    boolean wasUnexplained() {
        return unexplained;
    }
}
