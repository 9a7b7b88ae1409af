package io.rowtap.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowtap.RowtapException;
import io.rowtap.token.Body;
import io.rowtap.token.MalformedException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.BoundedInputStream;

/** A zip that may be one office document, whose parts are found by their links, in any folder, order and case. */
final class OfficeZip implements Closeable {
    private static final Pattern NEVER_A_PART =
            Pattern.compile("(?i).*\\.(csv|[pt]sv|tab|txt|dat|log|md|(nd|geo)?jsonl?|gz)");
    private static final String USUAL_MAIN_PART = "xl/workbook.xml";

    /** @param type the last word of its URI, which is the same in Strict Open XML */
    record Link(String id, String type, String part) {}

    private final ZipFile zip;
    private final Map<String, ZipEntry> parts = new HashMap<>();

    OfficeZip(Path file) throws IOException {
        zip = new ZipFile(file.toFile(), ISO_8859_1);
        zip.stream().forEach(entry -> parts.putIfAbsent(resolve("", entry.getName()), entry));
    }

    /**
     * Whether a zip is an .xlsx, and not an archive of files. Any other office document is refused by its name. So
     * is a zip without its directory, which alone shows that it is not cut off between two entries.
     */
    static boolean isWorkbook(Body body) throws IOException {
        Path file = body.spool();
        try (OfficeZip zip = new OfficeZip(file)) {
            if (zip.startsWithDataFile()) {
                return false;
            }
            Optional<String> other = zip.otherDocument();
            if (other.isPresent()) {
                throw new RowtapException(
                        "it is " + other.get() + ", which Rowtap does not read. Save the table as .xlsx or CSV");
            }
            return zip.mainPart().isPresent();
        } catch (ZipException | EOFException | XMLStreamException e) {
            throw new MalformedException("it is not a sound .xlsx workbook or zip: "
                    + RowtapException.excerpt(RowtapException.describe(e)) + ". Get the file again");
        }
    }

    private boolean startsWithDataFile() {
        return zip.stream()
                .filter(entry -> !entry.isDirectory())
                .limit(1)
                .anyMatch(first -> NEVER_A_PART.matcher(first.getName()).matches());
    }

    /** What it is, if it is neither a workbook nor an archive. */
    private Optional<String> otherDocument() throws IOException, XMLStreamException {
        String main = mainPart().orElse(null);
        if (main != null && main.endsWith(".bin")) {
            return Optional.of("a binary Excel workbook (.xlsb)");
        } else if (main != null) {
            try (XmlPart xml = open(main)) {
                return switch (xml.name()) {
                    case "workbook" -> Optional.empty();
                    case "document" -> Optional.of("a Word document (.docx)");
                    case "presentation" -> Optional.of("a PowerPoint presentation (.pptx)");
                    default -> Optional.of("an Office document that is no workbook");
                };
            }
        } else if (has("mimetype") || (has("content.xml") && has("meta-inf/manifest.xml"))) {
            return Optional.of(openDocument());
        } else if (hasAny(".*\\.iwa|(.*/)?buildversionhistory\\.plist")) {
            return Optional.of("a document of Apple's Numbers, Pages or Keynote (.numbers, .pages, .key)");
        }
        return hasAny("(.*/)?\\[content_types]\\.xml")
                ? Optional.of("an Office package with no workbook at its top")
                : Optional.empty();
    }

    private String openDocument() throws IOException {
        try (InputStream in = has("mimetype") ? bytes("mimetype") : InputStream.nullInputStream()) {
            return switch (FilenameUtils.getExtension(
                    new String(in.readNBytes(100), ISO_8859_1).replaceAll("[^\\w.]", ""))) {
                case "spreadsheet" -> "an OpenDocument spreadsheet (.ods)";
                case "text" -> "an OpenDocument text (.odt)";
                case "presentation" -> "an OpenDocument presentation (.odp)";
                default -> "an OpenDocument or EPUB file";
            };
        }
    }

    Optional<String> mainPart() throws IOException, XMLStreamException {
        return find(links(""), "officeDocument", USUAL_MAIN_PART);
    }

    /** The part that a link of this type leads to, or else the one that has the usual name. */
    Optional<String> find(List<Link> links, String type, String usual) {
        return Stream.concat(
                        links.stream().filter(link -> link.type.equals(type)).map(Link::part), Stream.of(usual))
                .filter(this::has)
                .findFirst();
    }

    /** The links of a part, or for an empty name those of the document. */
    List<Link> links(String part) throws IOException, XMLStreamException {
        String folder = part.substring(0, part.lastIndexOf('/') + 1);
        String list = folder + "_rels/" + part.substring(folder.length()) + ".rels";
        List<Link> links = new ArrayList<>();
        if (has(list)) {
            try (XmlPart xml = open(list)) {
                while (xml.nextChild()) {
                    String type = xml.attribute("Type");
                    links.add(new Link(
                            xml.attribute("Id"),
                            type.substring(type.lastIndexOf('/') + 1),
                            resolve(part, xml.attribute("Target"))));
                    xml.skip();
                }
            }
        }
        return links;
    }

    /** The name of the part that a path leads to from another. */
    static String resolve(String from, String path) {
        String written = path.replace('\\', '/');
        String whole = written.startsWith("/") ? written : from.substring(0, from.lastIndexOf('/') + 1) + written;
        Deque<String> steps = new ArrayDeque<>();
        for (String step : whole.toLowerCase(Locale.ROOT).split("/", -1)) {
            if (step.equals("..")) {
                steps.pollLast();
            } else if (!step.isEmpty() && !step.equals(".")) {
                steps.add(step);
            }
        }
        return String.join("/", steps);
    }

    private boolean has(String part) {
        return parts.containsKey(part);
    }

    private boolean hasAny(String pattern) {
        return parts.keySet().stream().anyMatch(Pattern.compile(pattern).asMatchPredicate());
    }

    /** No more than this is ever read of the part. */
    long size(String part) {
        return entry(part).getSize();
    }

    XmlPart open(String part) throws IOException, XMLStreamException {
        return new XmlPart(bytes(part));
    }

    /** A ZipFile itself does not compare checksums. This stream does, at its end. */
    private InputStream bytes(String part) throws IOException {
        ZipEntry entry = entry(part);
        InputStream bounded = BoundedInputStream.builder()
                .setInputStream(zip.getInputStream(entry))
                .setMaxCount(entry.getSize())
                .get();
        return new CheckedInputStream(bounded, new CRC32()) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                if (count < 0 && getChecksum().getValue() != entry.getCrc()) {
                    throw new ZipException("its part " + part + " does not match its checksum");
                }
                return count;
            }
        };
    }

    private ZipEntry entry(String part) {
        ZipEntry entry = parts.get(part);
        if (entry == null) {
            throw new MalformedException("the workbook lacks its part " + RowtapException.excerpt(part));
        }
        return entry;
    }

    /** Closes the parts that are open too. */
    @Override
    public void close() throws IOException {
        zip.close();
    }
}
