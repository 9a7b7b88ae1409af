package io.rowtap.source;

import static java.lang.Math.max;
import static java.lang.Math.min;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The number of requests that a source takes at once, as its replies show it. It rises while they come as quickly as
 * they did, as throughput then rises with it, and falls when they slow down or are refused.
 */
final class LoadLimit {
    /** Single replies vary too much to be judged. */
    private static final int LEAST_ROUND = 8;

    /** Below this, a difference says more of this machine than of the source. */
    private static final long NOISE_NANOS = 5_000_000;

    private static final int FIRST_PATIENCE = 100;
    private static final int MOST_PATIENCE = 3200;

    private final int most;
    private final List<Long> round = new ArrayList<>();
    private int limit = 2;

    /** Whether each reply adds one, so that the limit doubles with each round trip. That ends at the first setback. */
    private boolean starting = true;

    /** The most that the source took before its last refusal. */
    private int ceiling;

    /** For how many replies the limit stays under the ceiling after a refusal, and how many of them are left. */
    private int patience = FIRST_PATIENCE;

    private int repliesToWait;

    /** The median time of the quickest round. */
    private long quickest = Long.MAX_VALUE;

    LoadLimit(int most) {
        this.most = most;
        this.ceiling = most;
    }

    int limit() {
        return limit;
    }

    /** @param inFlight how many requests were under way when this one left, itself included */
    void answered(int inFlight, long nanos) {
        boolean inUse = 2 * inFlight >= limit;
        limit = starting && inUse ? min(most, limit + 1) : limit;
        repliesToWait = max(0, repliesToWait - 1);
        round.add(nanos);
        if (round.size() >= (starting ? LEAST_ROUND : max(LEAST_ROUND, limit))) {
            Collections.sort(round);
            endRound(round.get(round.size() / 2), inUse);
            round.clear();
        }
    }

    private void endRound(long median, boolean inUse) {
        // What one request alone takes is no sign of load, however quick the source once was.
        quickest = limit == 1 ? median : min(quickest, median);
        if (median - NOISE_NANOS > 2 * quickest) {
            lowerTo(limit * 3 / 4);
        } else if (median - NOISE_NANOS < 1.5 * quickest && inUse) {
            limit = min(repliesToWait > 0 ? ceiling : most, limit + 1);
        }
    }

    void refused(int inFlight) {
        if (inFlight == 1) {
            // That is an outage or a quota, and says nothing of how many the source takes once it is over.
            limit = 1;
            starting = true;
            repliesToWait = 0;
            return;
        } else if (repliesToWait == 0) {
            boolean sameAgain = !starting && inFlight <= ceiling + 1;
            patience = sameAgain ? min(MOST_PATIENCE, 2 * patience) : FIRST_PATIENCE;
            ceiling = most;
        }
        repliesToWait = patience;
        ceiling = min(ceiling, inFlight - 1);
        lowerTo(min(limit, inFlight / 2));
    }

    private void lowerTo(int lower) {
        starting = false;
        limit = max(1, lower);
    }
}
