package io.rowtap.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowtap.RowtapException;
import io.rowtap.token.Body;
import io.rowtap.token.MalformedException;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** Undoes gzip and zip, which are known by their first bytes. */
public final class Packing {
    private static final Pattern NOT_DATA = Pattern.compile(
            "(?i)(.*/)?(__MACOSX/.*|\\.(?!\\.?[/\\\\]).*|(readme|licen[cs]e|notice)(\\.txt|\\.rst)?|.*\\.(md|pdf|docx?|html?|png|jpe?g|xsd))");
    private static final int MAX_LAYERS = 3;

    /** Is given each file in turn. */
    public interface Visitor {
        /** Takes a file, which is {@code alone} if it is all that the response holds. */
        void visit(Body file, boolean alone) throws IOException;
    }

    private Packing() {}

    public static void unpack(Body body, Visitor visitor) throws IOException {
        unpack(body, visitor, () -> false);
    }

    /** Reads no further once {@code done}, which is asked after each file of a zip, is true. */
    public static void unpack(Body body, Visitor visitor, BooleanSupplier done) throws IOException {
        unpack(body, true, 0, visitor, done);
    }

    private static void unpack(Body body, boolean alone, int layers, Visitor visitor, BooleanSupplier done)
            throws IOException {
        String signature = body.signature();
        boolean gzip = signature.startsWith(Body.GZIP);
        if (!gzip && (!signature.startsWith(Body.ZIP) || OfficeZip.isWorkbook(body))) {
            visitor.visit(body, alone);
        } else if (layers == MAX_LAYERS) {
            throw new RowtapException("it is packed more than " + MAX_LAYERS + " times over, which is the limit");
        } else if (gzip) {
            Body.Label outer = body.label();
            Body.Label label = outer.inner(outer.name(), outer.file().replaceFirst("(?i)\\.gz(ip)?$", ""));
            try (Body inner = Body.read(label, new GzipStream(body.open()), -1)) {
                unpack(inner, alone, layers + 1, visitor, done);
            }
        } else {
            unzip(body, layers, visitor, done);
        }
    }

    private static void unzip(Body body, int layers, Visitor visitor, BooleanSupplier done) throws IOException {
        Body.Label outer = body.label();
        boolean any = false;
        try (ZipInputStream zip = new ZipInputStream(body.open(), ISO_8859_1)) {
            for (ZipEntry entry; !(any && done.getAsBoolean()) && (entry = zip.getNextEntry()) != null; ) {
                if (!entry.isDirectory() && !NOT_DATA.matcher(entry.getName()).matches()) {
                    any = true;
                    Body.Label label = outer.inner(entry.getName() + " in " + outer.name(), entry.getName());
                    try (Body inner = Body.read(label, CloseShieldInputStream.wrap(zip), -1)) {
                        unpack(inner, false, layers + 1, visitor, done);
                    }
                }
            }
        }
        if (!any) {
            throw new MalformedException("it is a zip with no data file in it");
        }
    }
}
