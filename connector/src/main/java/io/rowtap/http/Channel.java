package io.rowtap.http;

import io.rowtap.source.InFlight;
import io.rowtap.source.ReplyBudget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the requests of one call leave: by which clients, under which rate limit, and whose memory their replies take.
 *
 * @param inFlight what holds them to the number that the source takes; null if nothing does
 * @param classifier tells which replies are a sign of too many
 * @param hiddenWords for the labels of its replies
 */
public record Channel(
        Http http,
        Clients clients,
        RequestThrottle throttle,
        @Nullable InFlight inFlight,
        ResponseClassifier classifier,
        ReplyBudget.Account memory,
        List<String> hiddenWords) {}
