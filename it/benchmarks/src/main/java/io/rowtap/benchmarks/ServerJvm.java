package io.rowtap.benchmarks;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A server on loopback in a JVM of its own, so that its CPU time does not count as the reader's. */
record ServerJvm(Process process, int port) implements AutoCloseable {
    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** @param main takes the port, and then the other arguments */
    static ServerJvm of(Class<?> main, String... arguments) throws IOException, InterruptedException {
        int port = freePort();
        List<String> words = new ArrayList<>(
                List.of("-cp", System.getProperty("java.class.path"), main.getName(), String.valueOf(port)));
        words.addAll(List.of(arguments));
        return start(port, words);
    }

    /** Returns once the server listens. */
    static ServerJvm start(int port, List<String> arguments) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder command = new ProcessBuilder(java, "-Xmx512m", "-XX:+UseSerialGC")
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
        command.command().addAll(arguments);
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        Process process = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        while (!listens(port)) {
            if (process.waitFor(100, TimeUnit.MILLISECONDS)) {
                throw new IllegalStateException("This server has exited: " + command.command());
            }
        }
        return new ServerJvm(process, port);
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
