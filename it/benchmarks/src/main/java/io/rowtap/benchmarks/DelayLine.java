package io.rowtap.benchmarks;

import io.rowtap.engine.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Makes a port on loopback seem far away: all that it sends arrives late. Its bandwidth has no limit. */
final class DelayLine implements AutoCloseable {
    static final int MILLIS = 20;

    private final ServerSocket near = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(Engine.threads("delay"));

    DelayLine(int farPort) throws IOException {
        start(() -> {
            while (true) {
                Socket client = near.accept();
                Socket server = new Socket(near.getInetAddress(), farPort);
                start(() -> carry(client, server, 0));
                start(() -> carry(server, client, MILLIS));
            }
        });
    }

    int port() {
        return near.getLocalPort();
    }

    /** A job ends by the failure of a socket that has been closed. */
    private void start(Callable<Boolean> job) {
        var unused = threads.submit(job);
    }

    private static boolean carry(Socket from, Socket to, int delay) throws IOException, InterruptedException {
        ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor(Engine.threads("delay"));
        try (to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                byte[] bytes = Arrays.copyOf(buffer, count);
                Callable<Socket> write = () -> {
                    to.getOutputStream().write(bytes);
                    return to;
                };
                var unused = later.schedule(write, delay, TimeUnit.MILLISECONDS);
            }
            later.shutdown();
            return later.awaitTermination(1, TimeUnit.MINUTES);
        } finally {
            later.shutdownNow();
        }
    }

    @Override
    public void close() throws IOException {
        near.close();
        threads.shutdownNow();
    }
}
