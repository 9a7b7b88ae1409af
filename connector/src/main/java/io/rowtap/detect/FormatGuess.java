package io.rowtap.detect;

import io.rowtap.RowtapException;
import io.rowtap.token.Body;
import io.rowtap.token.MalformedException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Guesses a file's format from its first bytes, its media type and its name. */
public final class FormatGuess {
    private static final Pattern HTML =
            Pattern.compile("(?is)(?:<\\?xml[^>]*+>|<!--[^>]*+>|\\s++)*+<(?:!doctype +html|html)\\b");
    private static final Pattern MEDIA_TYPE = Pattern.compile("json|xml|csv|tab-separated");
    private static final Pattern TABLE_FILE = Pattern.compile("(?i)\\.(csv|psv|(?<tabs>tsv|tab))$");
    private static final Pattern DOCUMENT_FILE = Pattern.compile("(?i)\\.((nd|geo)?jsonl?|xml|rss|atom)$");

    /** Formats that Rowtap does not read, by how their files start. */
    private static final Map<String, Pattern> UNREAD = Map.ofEntries(
            unread("Parquet", "PAR[1E]\\x15"),
            unread("ORC", "ORC[^\\t -~]"),
            unread("Avro", "Obj\\x01"),
            unread("Arrow", "ARROW1\\x00|FEA1\\x00"),
            unread("PDF", "%PDF-\\d"),
            unread("SQLite", "SQLite format 3\\x00"),
            unread("bzip2", "BZh\\d1AY&SY"),
            unread("Zstandard", "\\(\\xB5/\\xFD"),
            unread("xz", "\\xFD7zXZ"),
            unread("LZ4", "\\x04\"M\\x18"),
            unread("Snappy", "\\xFF\\x06\\x00\\x00sNaPpY|\\x82SNAPPY"),
            unread("7z", "7z\\xBC\\xAF"),
            unread("RAR", "Rar!\\x1A"),
            unread("tar", ".{257}ustar[\\x00 ]"),
            unread("PGP", "-----BEGIN PGP MESSAGE"),
            unread("an image", "\\x89PNG|\\xFF\\xD8\\xFF|GIF8[79]a"));

    private FormatGuess() {}

    private static Map.Entry<String, Pattern> unread(String name, String start) {
        return Map.entry(name, Pattern.compile(start, Pattern.DOTALL));
    }

    public static boolean isXml(String start) {
        return start.stripLeading().startsWith("<");
    }

    /**
     * One of the values of {@code format}. Refuses what is plainly an error page in place of the data.
     *
     * @param start the first characters, without leading spaces
     * @param named the format that the settings name, if they do
     */
    public static String of(String signature, String start, Body.Label label, @Nullable String named) {
        if (!start.startsWith("{") && !start.startsWith("[") && !isXml(start)) {
            UNREAD.forEach((name, pattern) -> {
                if (pattern.matcher(signature).lookingAt()) {
                    throw new RowtapException(
                            "it is " + name
                                    + ", which Rowtap does not read. Convert it to JSON, XML, CSV or Excel, plain or in gzip or zip, or leave it out by a pattern in uri");
                }
            });
        }
        if (isXml(start) && HTML.matcher(start).lookingAt()) {
            throw new MalformedException("it is an HTML page: " + label.excerpt(start.replaceAll("<[^>]*>", " ")));
        }
        // Servers and file names are often wrong about which Excel it is, and whether it is one at all.
        String excel = signature.startsWith(Body.ZIP) ? "xlsx" : signature.startsWith(Body.XLS) ? "xls" : null;
        String name = excel != null ? excel : named != null ? named : ofText(start, label);
        // Anything parses as a table of one column, an error message included.
        boolean document = start.startsWith("{\"")
                || start.startsWith("<?xml")
                || (start.startsWith("{") && label.mediaType().contains("json"));
        if (document && !name.equals("json") && !name.equals("xml")) {
            throw new MalformedException("it is not " + name + " but " + label.excerpt(start));
        }
        return name;
    }

    private static String ofText(String start, Body.Label label) {
        Matcher media = MEDIA_TYPE.matcher(label.mediaType());
        Matcher table = TABLE_FILE.matcher(label.file());
        boolean namedAsTable = table.find();
        String claimed = media.find() ? media.group() : namedAsTable ? "csv" : "";
        boolean unlabelled =
                claimed.isEmpty() && !DOCUMENT_FILE.matcher(label.file()).find();
        if (claimed.equals("csv") || claimed.equals("tab-separated")) {
            boolean saysTabs = claimed.equals("tab-separated") || (namedAsTable && table.group("tabs") != null);
            return saysTabs && start.contains("\t") ? "tsv" : "csv";
        } else if (isXml(start)) {
            return "xml";
        } else if (start.startsWith("{") || start.startsWith("[")) {
            return "json";
        } else if (unlabelled
                && start.lines().count() > 1
                && SeparatorGuess.bestDelimiter(start).isPresent()) {
            return "csv";
        } else if (label.file().matches("(?i).*\\.xlsx?")) {
            throw new MalformedException("it is not a workbook of Excel 97 or later. Save it again as .xlsx");
        }
        return "json";
    }
}
