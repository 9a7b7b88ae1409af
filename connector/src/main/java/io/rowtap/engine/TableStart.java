package io.rowtap.engine;

import io.rowtap.mode.Mode;
import io.rowtap.mode.Modes;
import io.rowtap.offset.Learned;
import io.rowtap.offset.OffsetFields;
import io.rowtap.offset.StoredOffsets;
import io.rowtap.plan.RunSettings;
import io.rowtap.plan.TablePlan;
import io.rowtap.sent.Remembered;
import io.rowtap.state.InferredColumns;
import io.rowtap.state.Position;
import io.rowtap.state.PositionCodec;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * What a table's reader starts from.
 *
 * @param feedsTopic false for a preview or a parent, which neither calls back nor stores responses, state or an RSD
 * @param columns the offset with its inferred columns, if there is one that counts
 * @param forgetsColumns whether there is one that no longer counts
 */
record TableStart(
        TablePlan plan,
        Mode mode,
        boolean feedsTopic,
        long maxRows,
        PositionCodec.Decoded decoded,
        Learned learned,
        @Nullable Map<String, Object> columns,
        boolean forgetsColumns,
        StoredOffsets stored) {
    /** From the table's offsets, which are among those that were read. */
    static TableStart ofTopic(
            TablePlan plan, Map<Map<String, String>, Map<String, Object>> offsets, StoredOffsets stored) {
        Map<String, Object> own = offsets.get(plan.partition());
        PositionCodec.Decoded decoded = OffsetFields.reading(
                () -> hadOtherShardsSince(own, plan, stored) ? PositionCodec.resynced() : decode(own, plan));
        Learned learned = new Learned(decoded.fields().under(PositionCodec.LEARNED));
        Map<String, Object> columns = offsets.get(InferredColumns.partition(plan.id()));
        boolean forgets = columns != null && (own == null || plan.codec().isAskedToResync(own));
        return new TableStart(
                plan, plan.mode(), true, Long.MAX_VALUE, decoded, learned, forgets ? null : columns, forgets, stored);
    }

    /** After an edit of what selects the rows, one that is no longer given need not have been deleted, so no key is kept. */
    private static PositionCodec.Decoded decode(@Nullable Map<String, Object> own, TablePlan plan) {
        PositionCodec.Decoded decoded = plan.codec().read(own);
        if (own != null
                && plan.codec().isAskedToResync(own)
                && plan.codec().isOfSameRows(own)
                && plan.deletesWhatHasGone()) {
            decoded.fields().putAll("", Remembered.keysIn(OffsetFields.of(own)));
        }
        return decoded;
    }

    /** Each number of shards has offsets of its own, which know nothing of what was sent under another. */
    private static boolean hadOtherShardsSince(
            @Nullable Map<String, Object> own, TablePlan plan, StoredOffsets stored) {
        return PositionCodec.timeOf(own)
                .filter(unused -> plan.isShard() || Modes.remembersKeys(plan.mode(), plan.settings()))
                .filter(time -> stored.read(plan.partitionsOfOtherShardCounts()).values().stream()
                        .flatMap(other -> PositionCodec.timeOf(other).stream())
                        .anyMatch(time::isBefore))
                .isPresent();
    }

    static TableStart ofPreview(TablePlan plan, long maxRows) {
        return fresh(plan, plan.mode(), maxRows, new OffsetFields(), new Learned(new OffsetFields()));
    }

    static TableStart fresh(TablePlan plan, Mode mode, long maxRows, OffsetFields fields, Learned learned) {
        PositionCodec.Decoded decoded = new PositionCodec.Decoded(Position.START, fields, false);
        return new TableStart(plan, mode, false, maxRows, decoded, learned, null, false, StoredOffsets.NONE);
    }

    Optional<HttpUrl> callbackUrl() {
        return plan.settings().find(RunSettings.CALLBACK_URL).filter(url -> feedsTopic);
    }
}
