package io.rowtap.storage.remote;

import io.rowtap.Stop;
import io.rowtap.ssh.SftpLogin;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Deals the transfers of small files to a bounded number of logins, which it borrows from the pool for as long as they are in
 * use. Such a transfer runs to its end without its reader, so whoever waits here does not wait for ever.
 */
final class SharedLogins {
    /** A small file's time is all round trips, which transfers side by side wait out together. */
    private static final int TRANSFERS_PER_LOGIN = 5;

    private final ServerStore<SftpLogin> pool;
    private final int most;
    private final Map<SftpLogin, Integer> transfers = new HashMap<>();

    /** These count those that are still logging in, too. */
    private int borrowed;

    private int perLogin = TRANSFERS_PER_LOGIN;

    SharedLogins(ServerStore<SftpLogin> pool, int most) {
        this.pool = pool;
        this.most = most;
    }

    /** How many transfers one login may have. */
    synchronized int perLogin() {
        return perLogin;
    }

    /** For good, as servers refuse a second open file in too many ways to tell that from a passing failure. */
    synchronized void stopSharing() {
        perLogin = 1;
    }

    /** Gives a login with room for one more transfer, which must {@link #leave} it. */
    SftpLogin join() throws IOException {
        Optional<SftpLogin> inUse = awaitRoom();
        if (inUse.isPresent()) {
            return inUse.get();
        }
        try {
            return enter(pool.borrow());
        } catch (IOException | RuntimeException e) {
            makeRoom();
            throw e;
        }
    }

    /** Empty if the caller is to borrow one more. */
    private synchronized Optional<SftpLogin> awaitRoom() {
        while (borrowed == most) {
            Optional<SftpLogin> leastBusy = transfers.entrySet().stream()
                    .filter(login ->
                            login.getValue() < perLogin && login.getKey().isFit())
                    .min(Map.Entry.comparingByValue())
                    .map(Map.Entry::getKey);
            if (leastBusy.isPresent()) {
                return leastBusy.map(this::enter);
            }
            try {
                wait();
            } catch (InterruptedException e) {
                throw Stop.of(e);
            }
        }
        borrowed++;
        return Optional.empty();
    }

    private synchronized SftpLogin enter(SftpLogin login) {
        transfers.merge(login, 1, Integer::sum);
        notifyAll();
        return login;
    }

    synchronized void leave(SftpLogin login) {
        if (transfers.merge(login, -1, Integer::sum) == 0) {
            transfers.remove(login);
            if (login.isFit()) {
                pool.giveBack(login);
            } else {
                pool.disconnect(login);
            }
            makeRoom();
        }
        notifyAll();
    }

    private synchronized void makeRoom() {
        borrowed--;
        notifyAll();
    }
}
