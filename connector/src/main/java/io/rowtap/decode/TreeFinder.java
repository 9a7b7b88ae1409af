package io.rowtap.decode;

import static java.util.Objects.requireNonNull;

import io.rowtap.detect.ArrangementGuess;
import io.rowtap.detect.Outline;
import io.rowtap.detect.RowPathGuess;
import io.rowtap.format.Formats;
import io.rowtap.path.Arrangement;
import io.rowtap.path.DataPath;
import io.rowtap.row.DataModel;
import io.rowtap.token.Body;
import io.rowtap.token.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gives the tree for a response, with what the settings leave open taken from earlier responses or guessed from this one. */
final class TreeFinder {
    private TreeFinder() {}

    static PathTree find(DecodeSpec spec, Body body, Format format, Formats formats) throws IOException {
        Format.Syntax syntax = format.syntax();
        if (syntax == Format.Syntax.TABLE) {
            return PathCompiler.compile(spec, List.of(DataPath.parse("/")), syntax);
        }
        DecodeSpec.Inference inference = spec.inference();
        InferredSchema known = inference == null ? new InferredSchema() : inference.known();
        List<DataPath> rowPaths = spec.rowPaths().isEmpty() ? known.rowPaths() : spec.rowPaths();
        boolean json = syntax == Format.Syntax.JSON;
        Arrangement arrangement = json ? formats.arrangement().orElse(known.arrangement()) : Arrangement.OBJECTS;
        boolean guesses = json
                && inference != null
                && spec.layout().columns().isEmpty()
                && !known.hasHadRows()
                && formats.arrangement().isEmpty()
                && known.arrangement().equals(Arrangement.OBJECTS);
        boolean looksAtXml = inference != null && !json;
        Outline outline = rowPaths.isEmpty() || guesses || looksAtXml ? Outline.of(body, format) : null;
        if (outline != null && json && (guesses || !arrangement.equals(Arrangement.OBJECTS))) {
            Optional<ArrangementGuess.Found> table =
                    ArrangementGuess.find(outline, rowPaths, body.label().name());
            arrangement =
                    guesses ? table.map(ArrangementGuess.Found::arrangement).orElse(arrangement) : arrangement;
            rowPaths = rowPaths.isEmpty()
                    ? table.map(found -> List.of(found.rows())).orElse(rowPaths)
                    : rowPaths;
        }
        if (outline != null && rowPaths.isEmpty()) {
            rowPaths = RowPathGuess.find(
                    outline, body.label().name(), spec.layout().columns(), syntax, spec.model() != DataModel.DOCUMENT);
        }
        PathTree tree = PathCompiler.compile(spec, rowPaths, syntax).arranged(arrangement);
        if (inference != null && known.hasHadRows()) {
            inference.checkHidden(tree.layout);
        }
        boolean keepsLists = looksAtXml && requireNonNull(inference).flattenArrays() == 0;
        return outline != null && keepsLists ? withXmlLists(tree, outline) : tree;
    }

    /** A tree that keeps as markup what an outline shows to be lists or mixed content, as JSON's arrays are kept as text. */
    private static PathTree withXmlLists(PathTree tree, Outline response) {
        List<Binding> found = new ArrayList<>();
        tree.rows.forEach(row -> Optional.ofNullable(response.at(row.steps()))
                .ifPresent(outline -> findXmlLists(tree, outline, row, found)));
        return tree.with(found);
    }

    private static void findXmlLists(PathTree tree, Outline outline, Route parent, List<Binding> found) {
        outline.members.forEach((name, member) -> {
            for (String own : member.spellings.size() > 1 ? member.spellings : Set.of(name)) {
                Route route = parent.then(new DataPath.Name(own));
                PathNode bare = tree.find(parent.then(new DataPath.Name(own.replaceFirst("^@", ""))));
                PathNode node = tree.isDeclared(bare) ? bare : tree.find(route);
                if (node == null || !(node.onRowPath || node.keepsMarkup || tree.isDeclared(node))) {
                    boolean markup = member.isListOrMixed() && (node == null || !node.hasMembers());
                    if (markup || node == null) {
                        found.add(new Binding(route, markup ? Binding.Use.MARKUP : Binding.Use.DISCOVERED));
                    }
                    InferredSchema.checkWidth(found.size() / 2);
                    if (!markup) {
                        findXmlLists(tree, member, route, found);
                    }
                }
            }
        });
    }
}
