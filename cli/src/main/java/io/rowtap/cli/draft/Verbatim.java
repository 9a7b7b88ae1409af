package io.rowtap.cli.draft;

import java.util.regex.Pattern;

/** Keeps imported text from being read as a placeholder, an RSD's expression or escape, or a ConfigProvider's reference. */
final class Verbatim {
    /** What is read in the value of any setting. Only a template has an escape for it. */
    private static final Pattern ANYWHERE = Pattern.compile("\\[(?=_(?:input|connection)\\.)|(?<=\\\\)]|\\$(?=\\{)");

    private static final Pattern IN_TEMPLATE = Pattern.compile("\\{(?=\\{)|" + ANYWHERE.pattern());

    private Verbatim() {}

    /** A template that gives just this text, in a config or in an RSD. */
    static String template(String text) {
        return IN_TEMPLATE.matcher(text).replaceAll("{{'$0'}}");
    }

    /** Whether the text stays as it is in a setting that is no template, such as a password. */
    static boolean isPlain(String text) {
        return !ANYWHERE.matcher(text).find();
    }
}
