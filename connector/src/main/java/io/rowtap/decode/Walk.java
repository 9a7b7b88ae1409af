package io.rowtap.decode;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.format.JsonTokens;
import io.rowtap.path.DataPath;
import io.rowtap.path.JsonPathFilter;
import io.rowtap.token.Cell;
import io.rowtap.token.Format;
import io.rowtap.token.Kind;
import io.rowtap.token.Tokens;
import io.rowtap.token.Value;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * One reading of a response. It follows the path tree, skips what no path wants, and gives the wanted values to the
 * current {@link Occurrence}. Only where two paths overlap is a value captured and walked a second time.
 */
final class Walk {
    /** An outer occurrence around this many records is worth remembering for a later walk. */
    static final int MANY_RECORDS = 1000;

    private static final long MAX_RECORD_BYTES = 128 << 20;

    interface RecordHandler {
        /** Takes a complete record. False ends the walk. */
        boolean take(Occurrence record, EnvelopeCollector envelope);
    }

    private final SchemaInferrer inferrer;
    private final DecodeSpec spec;
    private final Tokens source;

    private final boolean keepSource;
    private final RecordHandler handler;
    private final EnvelopeCollector envelope;
    private final ValueCollector values;
    private final boolean xml;

    private Map<Integer, Occurrence> largeOuters = Map.of();
    private int outers;

    /** The name of the member that the walk is in, at each depth where a path takes any. */
    private final Map<Integer, String> keys = new HashMap<>();

    private boolean stopped;

    /** Whether the walk is inside a value that was kept as text, for some probe's sake. Nothing there is a new column. */
    private boolean insideText;

    Walk(SchemaInferrer inferrer, Tokens source, boolean keepSource, RecordHandler handler) {
        this.inferrer = inferrer;
        this.source = source;
        this.keepSource = keepSource;
        this.handler = handler;
        this.spec = inferrer.tree().spec;
        this.envelope = new EnvelopeCollector(spec.probes());
        this.values = new ValueCollector(inferrer, envelope, source);

        this.xml = inferrer.tree().syntax == Format.Syntax.XML;
    }

    /**
     * Walks the tokens and closes them.
     *
     * @param outersByOrdinal those that an earlier walk has read to their end, to which this one adds its own
     */
    EnvelopeCollector run(Map<Integer, Occurrence> outersByOrdinal) throws IOException {
        PathNode root = inferrer.tree().root;
        largeOuters = outersByOrdinal;
        envelope.hasList = xml || !root.onRowPath;
        Occurrence outside = new Occurrence(Level.OUTSIDE, null, 0);
        try (source) {
            for (boolean first = true; next(source); first = false) {
                envelope.startDocument();
                envelope.topIsList = !first || source.kind() == Kind.ARRAY;
                envelope.foreign = xml ? !root.isRow : !source.kind().isContainer();
                visit(source, inferrer.tree().root, outside, false);
            }
            envelope.doubts = source.doubts();
            String message = envelope.records == 0 ? source.foreignHeader() : null;
            if (message != null) {
                envelope.keepMessage(message);
            }
        }
        return envelope;
    }

    private boolean next(Tokens in) throws IOException {
        return !stopped && in.next();
    }

    /** @param many whether an array was walked since the occurrence began, so that a column may get several values */
    private void visit(Tokens in, PathNode node, Occurrence into, boolean many) throws IOException {
        Kind kind = in.kind();
        if (!node.onRowPath) {
            content(in, kind, node, into, many);
            return;
        }
        Level level = node.level;
        envelope.foreign = envelope.foreign && node.route.steps().isEmpty();
        boolean isMap = !xml && kind == Kind.OBJECT && node.anyMember != null && node.anyMember.onRowPath;
        envelope.reachedRows |= !envelope.foreign && (kind == Kind.NULL || node.isRow || isMap);
        envelope.hasList |= !envelope.foreign
                && kind != Kind.NULL
                && (node.isRow || isMap || (kind == Kind.ARRAY && node != inferrer.tree().root));
        if (level == null) {
            content(in, kind, node, into, false);
        } else if (kind == Kind.ARRAY && (level.isRow() || node.matches.isEmpty())) {
            int count = 0;
            for (; next(in); count++) {
                occurrence(in, in.kind(), level.index(), into, true);
            }
            endList(node, count);
        } else {
            occurrence(in, kind, level.index(), into, false);
        }
    }

    private void endList(PathNode node, int count) {
        envelope.reachedRows |= count == 0 && node.onRowPath;
        if (count > 1 && node.onRowPath && !node.isRow && !node.hasElements()) {
            envelope.endList(node.route.names());
        }
    }

    /** Gives an occurrence the name that it has in its map, as if that were one of its members. */
    private void takeKey(PathNode node, Occurrence own) throws IOException {
        PathNode child = !xml && inferrer.wantsKey(node)
                ? inferrer.discover(node, DataPath.KEY)
                : inferrer.child(node, DataPath.KEY);
        if (child != null) {
            take(Cell.string(requireNonNull(keys.get(node.route.steps().size()))), child, own, false);
        }
    }

    private void occurrence(Tokens in, Kind kind, int levelIndex, Occurrence parent, boolean listed)
            throws IOException {
        boolean bare = !kind.isContainer() && kind != Kind.ATTRIBUTED_TEXT;
        if (stopped || kind == Kind.NULL || (bare && !listed && in.text().isBlank())) {
            return;
        }
        // The tree may have gained columns since the last record.
        PathTree tree = inferrer.tree();
        PathNode node = tree.levelNodes[levelIndex];
        Level level = requireNonNull(node.level);
        Occurrence own = new Occurrence(level, parent, tree.columns.length);
        if (node.isAnyMember) {
            takeKey(node, own);
        }
        if (level.nesting() == Level.Nesting.OUTER) {
            outer(in, kind, node, own);
            return;
        }
        if (levelIndex == 0) {
            envelope.startRow();
            envelope.hasListedRows |= listed;
        }
        Tokens.Fragment whole = keepSource && level.nesting() == Level.Nesting.RECORD ? in.capture() : null;
        own.sourceText = whole == null ? null : whole.source();
        int members = content(whole == null ? in : whole.open(), kind, node, own, false);
        own.fail(source.problem());
        boolean needsMembers = level.isRow() && node.columns.length == 0 && !node.inferring;
        if (bare && needsMembers && !in.text().isBlank()) {
            own.fail("it is the single value " + RowtapException.excerpt(in.text())
                    + ", which has no members. Check repeat.element, or give a column the path \".\"");
        }
        // Some APIs write {} where they have no list of rows to give.
        if (members > 0 || listed || (node.isAnyMember && !xml)) {
            close(own, parent);
        }
    }

    private void close(Occurrence own, Occurrence parent) {
        envelope.firstPathRows += own.level.index() == 0 ? 1 : 0;
        if (own.level.nesting() == Level.Nesting.NESTED) {
            parent.nest(own);
            if (parent.bytes > MAX_RECORD_BYTES) {
                throw Tokens.tooLarge(source.where());
            }
        } else if (own.level.isRow() || own.nested != null) {
            own.ordinal = envelope.records++;
            stopped = !handler.take(own, envelope);
        }
    }

    private void outer(Tokens in, Kind kind, PathNode node, Occurrence own) throws IOException {
        int ordinal = outers++;
        int before = envelope.records;
        own.complete = largeOuters.get(ordinal);
        content(in, kind, node, own, false);
        own.complete = requireNonNullElse(own.complete, own);
        if (!stopped && envelope.records - before >= MANY_RECORDS) {
            largeOuters.put(ordinal, own.complete);
        }
    }

    /** Gives the number of members or elements, or 1 where they were not counted. */
    private int content(Tokens in, Kind kind, PathNode node, Occurrence into, boolean many) throws IOException {
        if (!kind.isContainer() && kind != Kind.ATTRIBUTED_TEXT) {
            // The path a[0] also reads an a that is no list.
            PathNode first = xml || node.takesValue() ? null : inferrer.child(node, new DataPath.Index(0));
            take(in, first == null ? node : first, into, many);
            return 1;
        }
        boolean infers = infersIn(node);
        if (!infers && !node.takesValue()) {
            return inside(in, kind, node, into, many);
        } else if (kind == Kind.ATTRIBUTED_TEXT && !node.keepsMarkup) {
            if (!infers || !in.text().isBlank()) {
                take(in, node, into, many && !infers);
            }
            return members(in, node, into, many && !infers);
        }
        Tokens value = infers && kind == Kind.OBJECT ? inferrer.lookAt(in, node) : in;
        return infers && flattens(kind, node)
                ? flatten(value, kind, node, into)
                : keepAsText(value, kind, node, into, many && !infers);
    }

    private int keepAsText(Tokens in, Kind kind, PathNode node, Occurrence into, boolean many) throws IOException {
        Tokens.Fragment whole = in.capture();
        take(xml ? new Cell(Kind.OBJECT, whole.source()) : whole.cell(), node, into, many || xml);
        if (node.childCount() == 0) {
            return 1;
        }
        boolean infers = infersIn(node);
        insideText |= infers;
        int count = inside(whole.open(), kind, node, into, many);
        insideText &= !infers;
        return infers ? 1 : count;
    }

    private boolean infersIn(PathNode node) {
        return node.inferring && !insideText;
    }

    /** Whether inference gives columns to the parts of a value. A key is one column, whatever it holds. */
    private boolean flattens(Kind kind, PathNode node) {
        DecodeSpec.Inference how = requireNonNull(spec.inference());
        boolean wanted = kind == Kind.ARRAY
                ? how.flattenArrays() != 0
                : how.flattenObjects() && !node.keepsMarkup && !how.known().isKey(node.route);
        return !inferrer.tree().isDeclared(node)
                && (node.onRowPath
                        || (wanted
                                && (node.columns.length == 0 || node.hasColumnsBelow)
                                && !inferrer.keepsWhole(node)));
    }

    private int flatten(Tokens value, Kind kind, PathNode node, Occurrence into) throws IOException {
        Tokens in = value;
        if (node.probes.length > 0) {
            Tokens.Fragment whole = value.capture();
            values.offerToProbes(whole.cell(), node, into);
            in = whole.open();
        }
        if (kind != Kind.ARRAY || (node.onRowPath && node.level == null)) {
            return inside(in, kind, node, into, false);
        }
        int most = node.onRowPath ? -1 : requireNonNull(spec.inference()).flattenArrays();
        int count = 0;
        for (; next(in); count++) {
            if (most < 0 || count < most) {
                visit(in, inferrer.discover(node, new DataPath.Index(count)), into, false);
            } else {
                in.skip();
            }
        }
        return count;
    }

    private int inside(Tokens in, Kind kind, PathNode node, Occurrence into, boolean many) throws IOException {
        if (!node.matches.isEmpty()) {
            return query(in, node, into);
        }
        return kind == Kind.ARRAY ? elements(in, node, into, many) : members(in, node, into, many);
    }

    /** Offsets count the elements that a filter looks at, not those that it lets through. */
    private int query(Tokens in, PathNode node, Occurrence into) throws IOException {
        int before = envelope.firstPathRows;
        int elements = JsonPathFilter.run(in, node.matches.keySet(), new JsonPathFilter.MatchHandler() {
            @Override
            public void match(String query, String json) throws IOException {
                visit(JsonTokens.of(json), requireNonNull(node.matches.get(query)), into, true);
            }

            @Override
            public Tokens member(Tokens member) throws IOException {
                PathNode child = node.member(member.name(), 0);
                if (child == null) {
                    return member;
                }
                Tokens.Fragment shared = member.capture();
                visit(shared.open(), child, into, false);
                return shared.open();
            }

            @Override
            public boolean next(Tokens tokens) throws IOException {
                return Walk.this.next(tokens);
            }
        });
        if (node.onRowPath) {
            envelope.reachedRows = true;
            envelope.firstPathRows = Math.max(envelope.firstPathRows, before + elements);
        }
        return 1;
    }

    private int elements(Tokens in, PathNode node, Occurrence into, boolean many) throws IOException {
        int count = 0;
        for (; next(in); count++) {
            PathNode picked = node.inferring ? inferrer.child(node, new DataPath.Index(count)) : node.element(count);
            Kind kind = in.kind();
            // Beside rows that an index picks, as in [envelope, [rows]], an object is envelope.
            boolean walked = node.walksElements
                    ? kind == Kind.OBJECT || (kind == Kind.ARRAY && (picked == null || !picked.onRowPath))
                    : kind == Kind.OBJECT
                            && picked == null
                            && node.onRowPath
                            && node.route.steps().isEmpty()
                            && !node.isRow;
            if (picked != null && walked) {
                Tokens.Fragment element = in.capture();
                visit(element.open(), picked, into, many);
                inside(element.open(), kind, node, into, true);
            } else if (picked != null) {
                visit(in, picked, into, many);
            } else if (walked) {
                inside(in, kind, node, into, true);
            } else {
                in.skip();
            }
        }
        endList(node, count);
        return count;
    }

    private int members(Tokens in, PathNode node, Occurrence into, boolean many) throws IOException {
        XmlSiblings siblings = xml ? new XmlSiblings(inferrer, node, in.hasPrefix()) : null;
        int count = 0;
        for (int likely = 0; next(in); count++) {
            PathNode child = node.member(in.name(), likely);
            likely = child == null ? likely : child.position + 1;
            if (child == null && infersIn(node) && node.anyMember == null && !isDeclaredAttribute(in, node)) {
                child = inferrer.discover(node, new DataPath.Name(in.name()));
            }
            if (siblings != null && (child == null || in.hasPrefix())) {
                child = siblings.nodeOf(in, child);
                if (siblings.defers(in, child)) {
                    // An attribute around the rows, such as a total, is envelope.
                    if (child == null
                            && node.onRowPath
                            && !into.level.isRow()
                            && in.name().startsWith("@")) {
                        envelope.keepLoose(in, node.route.names(), in.name());
                    }
                    continue;
                }
            }
            int index = siblings == null || child == null ? -1 : siblings.count(child);
            if (child == null) {
                unnamed(in, node, into);
            } else if (index >= 0 && child.hasElements()) {
                indexedElement(in, child, index, into, many);
            } else if (many || !takeDirectly(in, child, into)) {
                visit(in, child, into, many);
            }
        }
        if (siblings != null && !siblings.fallbacks.isEmpty()) {
            placeFallbacks(siblings, node, into, many);
        }
        return count;
    }

    /** The declared path {@code id} reads the attribute {@code @id} too, which is then no new member. */
    private boolean isDeclaredAttribute(Tokens in, PathNode parent) throws IOException {
        return xml
                && in.name().startsWith("@")
                && inferrer.tree().isDeclared(parent.member(in.name().substring(1), 0));
    }

    /** A short cut past {@link #visit} for nearly every member: one column's value, or an object on the way to some. */
    private boolean takeDirectly(Tokens in, PathNode node, Occurrence into) throws IOException {
        if (node.onRowPath) {
            return false;
        } else if (node.columns.length == 1) {
            return values.takeFirstScalar(in, node, into);
        }
        boolean leadsOn = !node.takesValue() && !node.inferring && node.matches.isEmpty() && in.kind() == Kind.OBJECT;
        if (leadsOn) {
            members(in, node, into, false);
        }
        return leadsOn;
    }

    /** In XML, {@code a[1]} is the second of the siblings that are called a. */
    private void indexedElement(Tokens in, PathNode node, int index, Occurrence into, boolean many) throws IOException {
        Tokens.Fragment element = in.capture();
        PathNode picked = node.element(index);
        if (picked != null) {
            visit(element.open(), picked, into, many);
        }
        visit(element.open(), node, into, many);
    }

    /** Under inference, a fallback whose bare name a sibling has taken gets a column of its own. */
    private void placeFallbacks(XmlSiblings siblings, PathNode parent, Occurrence into, boolean many)
            throws IOException {
        for (XmlSiblings.Fallback fallback : siblings.fallbacks) {
            boolean taken = siblings.wasMet(fallback.node());
            if (taken && !infersIn(parent)) {
                continue;
            }
            PathNode node = taken ? inferrer.discover(parent, new DataPath.Name(fallback.fullName())) : fallback.node();
            if (fallback.element() == null) {
                take(fallback.text(), node, into, many);
            } else {
                visit(fallback.element().open(), node, into, many);
            }
        }
    }

    private void unnamed(Tokens in, PathNode node, Occurrence into) throws IOException {
        if (node.anyMember != null) {
            keys.put(node.anyMember.route.steps().size(), in.name());
            visit(in, node.anyMember, into, true);
        } else if (!into.level.isRow() && !node.inferring) {
            envelope.keepLoose(in, node.route.names(), in.name());
        } else {
            in.skip();
        }
    }

    private void take(Value value, PathNode node, Occurrence into, boolean many) throws IOException {
        values.fill(value, node, into, many);
        if (infersIn(node) && node.columns.length == 0) {
            values.keepAside(value, node, into);
        }
        values.offerToProbes(value, node, into);
    }
}
