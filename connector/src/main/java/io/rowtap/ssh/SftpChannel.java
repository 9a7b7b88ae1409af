package io.rowtap.ssh;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.concurrent.TimeoutException;
import net.schmizz.sshj.common.Buffer;
import net.schmizz.sshj.common.Message;
import net.schmizz.sshj.common.SSHException;
import net.schmizz.sshj.common.SSHPacket;
import net.schmizz.sshj.connection.Connection;
import net.schmizz.sshj.connection.channel.direct.SessionChannel;
import net.schmizz.sshj.transport.TransportException;
import org.apache.commons.io.output.ProxyOutputStream;

/** The channel that carries SFTP. */
final class SftpChannel extends SessionChannel {
    /** How the message starts with which a refusal ends the connection. */
    static final String REFUSED = "does not offer SFTP";

    SftpChannel(Connection connection, Charset names) {
        super(connection, names);
    }

    /** Saves a round trip as OpenSSH's client does: SFTP's first request follows without waiting for the reply. */
    @Override
    public Subsystem startSubsystem(String name) throws TransportException {
        sendChannelRequest("subsystem", true, new Buffer.PlainBuffer().putString(name));
        return this;
    }

    @Override
    public void handle(Message message, SSHPacket packet) throws SSHException {
        if (message == Message.CHANNEL_FAILURE) {
            throw new SSHException(REFUSED + " to this user. Check the port in uri, or ask the server's operator");
        }
        super.handle(message, packet);
    }

    @Override
    public OutputStream getOutputStream() {
        return new ProxyOutputStream(super.getOutputStream()) {
            @Override
            public void flush() throws IOException {
                send(out);
            }
        };
    }

    /**
     * A request waits while the server changes keys. If the next change begins before it wakes, the library reports a timeout at
     * once. It still has the request then, unless it had to cut that to fit the server's window.
     */
    private void send(OutputStream buffered) throws IOException {
        long deadline = System.nanoTime() + MILLISECONDS.toNanos(trans.getTimeoutMs());
        boolean whole = getRemoteWinSize() >= getRemoteMaxPacketSize();
        while (true) {
            try {
                buffered.flush();
                return;
            } catch (TransportException e) {
                if (!whole || !(e.getCause() instanceof TimeoutException) || System.nanoTime() - deadline > 0) {
                    throw e;
                }
            }
        }
    }
}
