package io.rowtap.cli.ui;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.RowtapException;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.detect.PageSigns;
import io.rowtap.detect.PagingGuess;
import io.rowtap.paging.PagingSettings;
import io.rowtap.path.DataPath;
import io.rowtap.plan.SideBySide;
import io.rowtap.source.Concurrency;
import io.rowtap.source.SourceContext;
import java.util.Optional;

/** Changes a table's paging, and leaves no setting of the old one behind. */
final class PagingEdits {
    private PagingEdits() {}

    /** The settings of the group Paging, less those that are about the mark. */
    static boolean isOfPaging(String key) {
        return PagingSettings.GROUP.contains(key)
                && !PagingSettings.MARK_PARAM.matches(key)
                && !PagingSettings.SYNC_TOKEN_PATH.matches(key);
    }

    /** @param style {@code none}, {@code auto}, or anything else for one whose settings are yet to be typed */
    static RsdDocument withStyle(RsdDocument document, String style) {
        boolean keepsSize = !style.equals("none");
        RsdDocument unpaged = document.without(key -> isOfPaging(key)
                && !(keepsSize && (PagingSettings.SIZE.matches(key) || PagingSettings.SIZE_PARAM.matches(key))));
        return style.equals(PagingSettings.DETECT) ? unpaged.with(PagingSettings.URL_PATH, style) : unpaged;
    }

    /** Chooses {@code concurrency=auto} with the edit that makes it of use. */
    static RsdDocument sideBySide(RsdDocument old, RsdDocument edited) {
        boolean hasBecomePossible = !old.has(SourceContext.CONCURRENCY)
                && !SideBySide.isPossible(old.settings())
                && SideBySide.isPossible(edited.settings());
        return hasBecomePossible ? edited.with(SourceContext.CONCURRENCY, Concurrency.AUTO) : edited;
    }

    /**
     * Takes the next page from a node of the response.
     *
     * @param node its steps and value, the values beside it, and whether a list on its way has several elements
     */
    static RsdDocument withNextPage(RsdDocument document, JsonNode node) {
        DataPath path = TreePaths.of(document).pathTo(node.path("steps"));
        boolean inRow = !path.absolute();
        Optional<String> relation = node.path("siblings")
                .propertyStream()
                .filter(member -> PageSigns.isNextRelation(
                        member.getKey(), member.getValue().asText()))
                .map(member ->
                        "[?(@." + member.getKey() + "=='" + member.getValue().asText() + "')]")
                .findFirst();
        if (relation.isPresent() && !inRow) {
            return withStyle(document, "").with(PagingSettings.URL_PATH, byRelation(path, relation.get()));
        } else if (node.path("listed").asBoolean() && !inRow) {
            throw new RowtapException(
                    "This value is in a list, where its place may change. Choose the link whose rel is next.");
        }
        String parameter =
                document.get(PagingSettings.TOKEN_PARAM, inRow ? "after" : PagingGuess.parameterFor(path.text()));
        RsdDocument unpaged = withStyle(document, "");
        return PagingGuess.isLink(Api.text(node, "value")) && !inRow
                ? unpaged.with(PagingSettings.URL_PATH, path.text())
                : unpaged.with(inRow ? PagingSettings.KEY_PATH : PagingSettings.TOKEN_PATH, path.text())
                        .with(PagingSettings.TOKEN_PARAM, parameter);
    }

    /** A link's place in its list differs from page to page. XML has no filters, and detection finds it there. */
    private static String byRelation(DataPath link, String filter) {
        String steps = link.steps().stream()
                .map(step -> step instanceof DataPath.Name ? DataPath.write(step, false) : "\0")
                .collect(joining())
                .replaceAll("\\['(\\p{Alpha}\\w*)']", ".$1");
        int list = steps.lastIndexOf('\0');
        return list < 0 || steps.indexOf('\0') != list ? PagingSettings.DETECT : "$" + steps.replace("\0", filter);
    }
}
