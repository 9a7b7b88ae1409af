package io.rowtap.source;

import static java.lang.Math.max;
import static java.lang.Math.min;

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
    private static final int MOST_PATIENCE = 10_000;

    private final int most;
    private int limit = 2;

    /** Whether each reply adds one, so that the limit doubles with each round trip. That ends at the first setback. */
    private boolean starting = true;

    /** The most that has been taken since the last refusal, and how many replies it takes before one more is tried. */
    private int ceiling;

    private int patience = FIRST_PATIENCE;
    private int atCeiling;

    /** The mean time of the quickest round. */
    private long quickest = Long.MAX_VALUE;

    private int replies;
    private long nanos;

    LoadLimit(int most) {
        this.most = most;
        this.ceiling = most;
    }

    int limit() {
        return limit;
    }

    /** @param inFlight how many requests were under way when this one left, itself included */
    void answered(int inFlight, long took) {
        boolean inUse = 2 * inFlight >= limit;
        limit = starting && inUse ? min(most, limit + 1) : limit;
        if (limit == ceiling && inUse && ceiling < most && ++atCeiling >= patience) {
            ceiling++;
            atCeiling = 0;
        }
        nanos += took;
        if (++replies >= (starting ? LEAST_ROUND : max(LEAST_ROUND, limit))) {
            endRound(nanos / replies, inUse);
        }
    }

    private void endRound(long mean, boolean inUse) {
        // What one request alone takes is no sign of load, however quick the source once was.
        quickest = limit == 1 ? mean : min(quickest, mean);
        if (mean - NOISE_NANOS > 2 * quickest) {
            lowerTo(limit * 3 / 4);
        } else if (mean - NOISE_NANOS < 1.5 * quickest && inUse) {
            limit = min(ceiling, limit + 1);
        }
        replies = 0;
        nanos = 0;
    }

    void refused(int inFlight) {
        if (inFlight <= ceiling) {
            patience = starting ? patience : min(MOST_PATIENCE, 2 * patience);
            ceiling = max(1, inFlight - 1);
            atCeiling = 0;
        }
        lowerTo(min(limit, inFlight / 2));
    }

    private void lowerTo(int lower) {
        starting = false;
        limit = max(1, lower);
    }
}
