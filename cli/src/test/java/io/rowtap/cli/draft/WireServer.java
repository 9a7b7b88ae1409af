package io.rowtap.cli.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtap.cli.kafka.Providers;
import io.rowtap.preview.Preview;
import io.rowtap.row.Row;
import io.rowtap.storage.FileRoots;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import okio.BufferedSource;
import okio.ByteString;
import okio.Okio;

/** Records requests as they are on the wire. The JDK's server refuses a URL with a brace, which curl sends. */
final class WireServer implements AutoCloseable {
    /** @param headers by their names in lower case; a repeated one as a list */
    record WireRequest(String method, String target, Map<String, String> headers, ByteString body) {}

    final List<WireRequest> requests = new CopyOnWriteArrayList<>();

    /** Gives the body of the reply. With null, the server falls silent until the client leaves. */
    volatile Function<WireRequest, String> answers = request -> "[]";

    /** The clients that have left a silent server. */
    final List<WireRequest> abandoned = new CopyOnWriteArrayList<>();

    private final ServerSocket server;

    WireServer() {
        try {
            server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread thread = new Thread(() -> {
            while (!server.isClosed()) {
                try (Socket socket = server.accept()) {
                    serve(socket);
                } catch (IOException ignored) {
                    // The server is closed, or the client has left.
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void serve(Socket socket) throws IOException {
        BufferedSource in = Okio.buffer(Okio.source(socket));
        String[] start = in.readUtf8LineStrict().split(" ", -1);
        Map<String, String> headers = new TreeMap<>();
        for (String line = in.readUtf8LineStrict(); !line.isEmpty(); line = in.readUtf8LineStrict()) {
            String[] parts = line.split(":", 2);
            headers.merge(parts[0].toLowerCase(Locale.ROOT), parts[1].strip(), (a, b) -> a + ", " + b);
        }
        ByteString body = in.readByteString(Long.parseLong(headers.getOrDefault("content-length", "0")));
        WireRequest request = new WireRequest(start[0], start[1], headers, body);
        requests.add(request);
        String reply = answers.apply(request);
        if (reply == null) {
            in.readByteString();
            abandoned.add(request);
            return;
        }
        socket.getOutputStream()
                .write(("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: "
                                + reply.getBytes(UTF_8).length + "\r\n\r\n" + reply)
                        .getBytes(UTF_8));
    }

    String url() {
        return "http://127.0.0.1:" + server.getLocalPort();
    }

    /** The rows of the only table of a config, whose references are filled in as a worker does. */
    static List<Row> read(Map<String, String> config) {
        Preview preview = new Preview(Providers.resolve(config), new FileRoots(List.of()));
        List<Row> rows = new ArrayList<>();
        preview.read(preview.plan().tables().get(0), Long.MAX_VALUE, rows::add);
        return rows;
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
