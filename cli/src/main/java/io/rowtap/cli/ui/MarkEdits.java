package io.rowtap.cli.ui;

import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.mark.MarkSettings;
import io.rowtap.mode.Modes;
import io.rowtap.paging.PagingSettings;
import io.rowtap.plan.RunSettings;
import io.rowtap.settings.Setting;
import io.rowtap.text.Spelling;
import java.util.List;

/** Keeps a table's settings sound when its mark goes. */
final class MarkEdits {
    private static final List<Setting<?>> NEED_A_MARK =
            List.of(PagingSettings.MARK_PARAM, Modes.SWEEP_INTERVAL, Modes.SWEEP_SCHEDULE, RunSettings.RETENTION);

    private MarkEdits() {}

    /** An empty name turns the mark off. */
    static RsdDocument withColumn(RsdDocument document, String name) {
        return afterChangeOf(MarkSettings.COLUMN, document.with(MarkSettings.COLUMN, name));
    }

    /** If a change of the column or the mode has left the table without a mark, the settings that need one go too. */
    static RsdDocument afterChangeOf(Setting<?> setting, RsdDocument changed) {
        String mode = Spelling.loose(changed.get(Modes.MODE));
        boolean columnWent =
                setting.equals(MarkSettings.COLUMN) && !changed.has(setting) && !mode.matches("lastrun|token");
        if (!columnWent && !(setting.equals(Modes.MODE) && mode.matches("full|changes"))) {
            return changed;
        }
        boolean stillDeletes = mode.equals("changes") || changed.hasModel("Relational");
        return changed.without(key -> MarkSettings.GROUP.contains(key)
                || NEED_A_MARK.stream().anyMatch(any -> any.matches(key))
                || (Modes.MODE.matches(key) && mode.equals("maxvalue"))
                || (Modes.DELETES.matches(key) && !stillDeletes));
    }
}
