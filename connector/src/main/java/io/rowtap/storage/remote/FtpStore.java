package io.rowtap.storage.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowtap.LocatedException;
import io.rowtap.RowtapException;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import io.rowtap.tls.Tls;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.net.ftp.FTP;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPFile;
import org.apache.commons.net.ftp.FTPFileEntryParser;
import org.apache.commons.net.ftp.FTPReply;
import org.apache.commons.net.ftp.parser.DefaultFTPFileEntryParserFactory;
import org.apache.commons.net.ftp.parser.MLSxEntryParser;
import org.jspecify.annotations.Nullable;

/** FTP, and FTPS: with TLS from the start on port 990, and after AUTH TLS on any other. */
final class FtpStore extends ServerStore<FTPClient> {
    /** What Pure-FTPd says of a listing that it cut short, with a code that means success. */
    private static final Pattern CUT_SHORT = Pattern.compile("(?im)^\\d{3}.(output|listing) truncated");

    /** The same from vsftpd and Pure-FTPd, of a folder that they could not open. */
    private static final Pattern NOT_OPENED =
            Pattern.compile("(?im)\\(but failed to open directory\\)|^\\d{3}.can't open");

    /** Gives the data of any command, which the library does only for its subclasses. */
    interface TransferReader {
        /** Null if the server refuses. */
        @Nullable
        InputStream receive(String command, @Nullable String argument) throws IOException;
    }

    private static final class PlainClient extends FTPClient implements TransferReader {
        @Override
        public @Nullable InputStream receive(String command, @Nullable String argument) throws IOException {
            return _retrieveFileStream(command, argument);
        }
    }

    private final @Nullable Tls tls;

    FtpStore(Access access) {
        super(access, 21);
        this.tls = access.scheme().equals("ftps") ? new Tls(access.call()) : null;
    }

    @Override
    FTPClient connect() throws IOException {
        FTPClient ftp = tls == null ? new PlainClient() : new FtpsClient(tls, port);
        ftp.setControlEncoding(RawNames.CHARSET);
        ftp.setConnectTimeout(connectTimeoutMs);
        ftp.setDefaultTimeout(timeoutMs);
        ftp.setDataTimeout(Duration.ofMillis(timeoutMs));
        try {
            ftp.connect(host, port);
            require(ftp, FTPReply.isPositiveCompletion(ftp.getReplyCode()), "Check uri");
            String user = RawNames.of(requireNonNullElse(login, "anonymous"));
            require(ftp, ftp.login(user, RawNames.of(requireNonNullElse(password, ""))), "Check user and password");
            if (ftp instanceof FtpsClient secured) {
                require(ftp, secured.protectData(), "It must allow TLS on data connections");
            }
            ftp.sendCommand("OPTS", "UTF8 ON");
            ftp.enterLocalPassiveMode();
            require(ftp, ftp.setFileType(FTP.BINARY_FILE_TYPE), "It must allow binary transfers");
            return ftp;
        } catch (IOException | RuntimeException e) {
            disconnect(ftp);
            throw e;
        }
    }

    private void require(FTPClient ftp, boolean done, String remedy) throws IOException {
        if (done) {
            return;
        }
        String answer = answer(ftp);
        if (FTPReply.isNegativePermanent(ftp.getReplyCode())) {
            throw new LocatedException(server + " " + answer + ". " + remedy);
        }
        throw new IOException("it " + answer);
    }

    private static String answer(FTPClient ftp) {
        return "answered " + RowtapException.excerpt(RawNames.text(String.valueOf(ftp.getReplyString())));
    }

    @Override
    void disconnect(FTPClient ftp) {
        IOUtils.closeQuietly((Closeable) ftp::disconnect);
    }

    @Override
    String home(FTPClient ftp) throws IOException {
        // Other work has moved this connection, so only a new one knows.
        FTPClient fresh = connect();
        try {
            return requireNonNullElse(fresh.printWorkingDirectory(), "/");
        } finally {
            disconnect(fresh);
        }
    }

    @Override
    Optional<Entry> stat(FTPClient ftp, String path) throws IOException {
        if (ftp.changeWorkingDirectory(path)) {
            return Optional.of(folder(path));
        }
        String size = ftp.getSize(path);
        if (size == null && ftp.getReplyCode() == FTPReply.FILE_UNAVAILABLE) {
            return Optional.empty();
        }
        Instant modified = size == null ? null : ftp.mdtmInstant(path);
        require(ftp, modified != null, "It must know SIZE and MDTM");
        return Optional.of(file(path, Long.parseLong(requireNonNull(size).strip()), requireNonNull(modified)));
    }

    /** LIST gives times to the minute at best, and in no known zone, so without MLSD each file is asked about. */
    @Override
    List<Entry> list(FTPClient ftp, String folder, String prefix) throws IOException {
        String remedy = "Check that the user may list " + RawNames.text(folder);
        require(ftp, ftp.changeWorkingDirectory(folder), remedy);
        boolean exact = ftp.hasFeature("MLST");
        FTPFileEntryParser parser = exact
                ? MLSxEntryParser.getInstance()
                : new DefaultFTPFileEntryParserFactory().createFileEntryParser(ftp.getSystemType());
        String listing;
        try (InputStream in =
                receive(ftp, exact ? "MLSD" : "LIST", !exact && prefix.startsWith(".") ? "-a" : null, remedy)) {
            listing = new String(in.readAllBytes(), RawNames.CHARSET);
        }
        if (CUT_SHORT.matcher(ftp.getReplyString()).find()) {
            throw new LocatedException(
                    server + " listed only a part of " + RawNames.text(folder) + ": it " + answer(ftp)
                            + ". Move files out of the folder, or have the server's limit raised (LimitRecursion in Pure-FTPd)");
        } else if (NOT_OPENED.matcher(ftp.getReplyString()).find()) {
            throw new LocatedException(server + " " + answer(ftp) + ". " + remedy);
        }
        List<Entry> entries = new ArrayList<>();
        for (String line : listing.split("\r?\n", -1)) {
            if (!line.matches("(total \\d+)?\\s*")) {
                FTPFile file = parse(parser, line, folder);
                if (isWanted(file.getName(), prefix)) {
                    entry(ftp, Store.inside(folder, file.getName()), file, exact)
                            .ifPresent(entries::add);
                }
            }
        }
        return entries;
    }

    /** The library's own listing drops the lines that it cannot parse, and the bytes that it cannot decode. */
    private FTPFile parse(FTPFileEntryParser parser, String line, String folder) {
        // Its parsers take neither these two line ends nor a fact with a second "=". No command can hold a CR.
        String plain = RawNames.text(line)
                .replace('\u0085', '\0')
                .replace('\r', '?')
                .replaceFirst("(?i)^(\\S*;)?type=OS\\.[^;]*;", "$1type=other;");
        FTPFile file = parser.parseFTPEntry(plain);
        if (file == null) {
            throw new LocatedException(server + " lists " + RawNames.text(folder) + " with a line that names no file: "
                    + RowtapException.excerpt(plain)
                    + ". Rename any file with a line break in its name, or have MLSD turned on");
        }
        file.setName(RawNames.of(file.getName().replace('\0', '\u0085'), RawNames.charsetOf(line)));
        return file;
    }

    /** Empty for a link that leads nowhere, and for what is neither a file nor a folder. */
    private Optional<Entry> entry(FTPClient ftp, String path, FTPFile listed, boolean exact) throws IOException {
        Instant modified = listed.getTimestampInstant();
        if (listed.isDirectory()) {
            return Optional.of(folder(path));
        } else if (exact && listed.isFile() && modified != null && listed.getSize() >= 0) {
            return Optional.of(file(path, listed.getSize(), modified));
        }
        Optional<Entry> found = stat(ftp, path);
        if (found.isPresent() || !listed.isFile()) {
            return found;
        }
        // It stays in the listing, so that it fails a table that wants it, unless it has really gone.
        String refusal = server + " lists " + RawNames.text(path) + ", but to SIZE it " + answer(ftp)
                + ". Check that the user may read it, or rename it";
        return Optional.of(
                Entry.File.inPlace(nameOf(path), listed.getSize(), requireNonNullElse(modified, Instant.EPOCH), () -> {
                    throw new LocatedException(refusal);
                }));
    }

    @Override
    InputStream open(FTPClient ftp, String path, long size) throws IOException {
        return receive(ftp, "RETR", path, "Check that the user may read " + RawNames.text(path) + ", or rename it");
    }

    /** Closing the stream throws unless the server says that all went well. */
    private InputStream receive(FTPClient ftp, String command, @Nullable String argument, String remedy)
            throws IOException {
        InputStream transfer = ((TransferReader) ftp).receive(command, argument);
        require(ftp, transfer != null, remedy);
        InputStream data = new BufferedInputStream(transfer) {
            @Override
            public void close() throws IOException {
                super.close();
                require(ftp, ftp.completePendingCommand(), remedy);
            }
        };
        // Under TLS 1.3 the first read also takes in the ticket that the next transfer needs.
        try {
            data.mark(1);
            if (data.read() >= 0) {
                data.reset();
                return data;
            }
        } catch (IOException e) {
            IOUtils.closeQuietly(transfer);
            throw e;
        }
        // A server that sends nothing may have refused, and says so only now.
        data.close();
        return InputStream.nullInputStream();
    }
}
