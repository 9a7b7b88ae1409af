package io.rowtap.source.rest;

import io.rowtap.decode.DecodeSpec;
import io.rowtap.decode.RowDecoder;
import io.rowtap.detect.PageSigns;
import io.rowtap.format.Formats;
import io.rowtap.http.Locator;
import io.rowtap.http.Page;
import io.rowtap.http.ResponseClassifier;
import io.rowtap.paging.DetectedPaging;
import io.rowtap.paging.EndSignals;
import io.rowtap.paging.PageCursor;
import io.rowtap.paging.PageSummary;
import io.rowtap.paging.Paging;
import io.rowtap.paging.PagingLimits;
import io.rowtap.paging.PagingSettings;
import io.rowtap.paging.PagingStyles;
import io.rowtap.path.DataPath;
import io.rowtap.path.Probe;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Settings;
import io.rowtap.source.SourceContext;
import io.rowtap.storage.remote.StoreSettings;
import io.rowtap.token.Cell;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the replies of a resource are read, whatever is in its requests. */
final class RestResource {
    final SourceContext context;
    final RequestTemplate template;
    final Paging paging;
    final PagingLimits limits;
    final EndSignals signals;
    final ResponseClassifier classifier;
    final Formats formats;
    final RowDecoder decoder;
    final long mostRows;
    private final @Nullable Locator syncToken;
    private final List<Probe> probes;

    /** Null if the settings name the paging, or say that there is none. */
    final @Nullable PagingDiscovery discovery;

    RestResource(SourceContext context, @Nullable PagingDiscovery discovery) {
        this.discovery = discovery;
        Settings settings = context.settings();
        this.template = RequestTemplate.of(settings);
        boolean placesToken = template.uses(Requester.PAGE_TOKEN);
        StoreSettings.checkAwsKeysAreUsed(settings);
        this.context = context;
        this.formats = new Formats(settings);
        this.classifier = new ResponseClassifier(settings);
        this.paging = PagingStyles.of(settings, placesToken, context.session().detectedSettings());
        this.limits = PagingLimits.of(settings);
        this.signals = EndSignals.of(settings);
        this.mostRows = settings.find(PagingSettings.CAP).orElse(Long.MAX_VALUE);
        this.syncToken = settings.find(PagingSettings.SYNC_TOKEN_PATH).orElse(null);
        Stream<Probe> paged = Stream.concat(locators(), Stream.ofNullable(syncToken))
                .flatMap(locator -> Stream.ofNullable(locator.probe()));
        this.probes = Stream.concat(paged, classifier.probes().stream()).toList();
        this.decoder = context.decoder(probes, true);
    }

    Stream<Locator> locators() {
        return Stream.concat(paging.locators(), signals.locators());
    }

    /** A decoder for another thread, which infers nothing. */
    RowDecoder newDecoder() {
        return new RowDecoder(DecodeSpec.of(context.layout(), null, context.settings(), probes, Set.of()));
    }

    /** A decoder for a reply that may be of another kind, and so must teach the table nothing. */
    RowDecoder trialDecoder() {
        return new RowDecoder(DecodeSpec.ofTopRows(rowPath(), context.session().inferred(), classifier.probes()));
    }

    /** The first that is set or has been detected. */
    Optional<DataPath> rowPath() {
        return context
                .settings()
                .find(RowSettings.REPEAT_ELEMENT)
                .orElseGet(context.session().inferred()::rowPaths)
                .stream()
                .findFirst();
    }

    PageSummary summaryOf(Page page, PageCursor at) {
        return new PageSummary(
                page.rows(),
                paging.next(at.value(), page),
                paging.emptyPagesBelieved(),
                syncToken != null && syncToken.find(page).isEmpty(),
                signals.in(page));
    }

    /** The total of rows by the settings or, where Rowtap finds the paging, by its name. */
    Optional<Long> totalOf(Page page) {
        return signals.in(page)
                .total()
                .or(() -> discovery == null ? Optional.empty() : signsOf(page).total());
    }

    PageSigns signsOf(Page page) {
        return DetectedPaging.signsOf(page, rowPath().map(DataPath::text).orElse(""));
    }

    Optional<Cell> syncToken(Page page) {
        return Optional.ofNullable(syncToken)
                .flatMap(locator -> locator.find(page))
                .map(token -> paging.valueOf(token, page));
    }

    /** An unchanged body says nothing of further pages that are counted, or named in headers. */
    boolean isEndInBody(Page last) {
        return paging.isEndInBody(last)
                && (discovery == null || !discovery.isOpen())
                && locators().allMatch(locator -> locator.header() == null);
    }
}
