package io.rowtap.cli.ui;

/** One request of the page while it is under way on this thread. Other threads can ask how far it is, and cancel it. */
final class Activity implements AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private volatile String progress = "";
    private Runnable abort = () -> {};
    private boolean over;

    String progress() {
        return progress;
    }

    void report(String text) {
        progress = text;
    }

    /** Names what breaks off a wait that an interrupt does not end, as one for a socket. */
    synchronized void onCancel(Runnable action) {
        abort = action;
    }

    /** False if it is too late. */
    synchronized boolean cancel() {
        if (!over) {
            thread.interrupt();
            abort.run();
        }
        return !over;
    }

    @Override
    public synchronized void close() {
        over = true;
        // The thread has an answer to send, and then serves other requests.
        var unused = Thread.interrupted();
    }
}
