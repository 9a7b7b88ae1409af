package io.rowtap.paging;

import io.rowtap.RowtapException;
import io.rowtap.detect.LikelyParameters;
import io.rowtap.http.Locator;
import io.rowtap.http.Target;
import io.rowtap.path.DataPath;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;

/** The paging settings. Those that are set choose the style. */
public final class PagingSettings {
    public static final String DETECT = "auto";

    public static final Group GROUP = new Group("Paging", Setting.Reach.MAIN_CALL, Trait.DIVIDES_ROWS);
    public static final Setting<Locator> URL_PATH = GROUP.optional(
            "page.url.path",
            Locator.TYPE,
            "Where the next page's URL is: a path in the body, or `header:<Name>`. `header:Link` reads `rel=\"next\"`. `auto` [finds the paging by trying it](paging.md#finding-the-pages), as a table with no RSD does by itself; set to nothing, it turns that off.",
            "pageurlpath");
    public static final Setting<Locator> TOKEN_PATH =
            GROUP.optional("page.token.path", Locator.TYPE, "Where the next page's token is.", "pagetokenpath");
    public static final Setting<DataPath> KEY_PATH = GROUP.optional(
            "page.key.path", RowSettings.PATH, "The value in a page's last row that is the next page's token.");
    public static final Setting<Target> TOKEN_PARAM = GROUP.optional(
            "page.token.param",
            Target.TYPE,
            "Where the token is sent: a query parameter, `header:<Name>`, or `body:/path`, which keeps its JSON type.",
            "pagetokenparam");
    public static final Setting<Target> OFFSET_PARAM =
            GROUP.optional("page.offset.param", Target.TYPE, "Where the offset is sent.", "pageoffsetparam");
    public static final Setting<Target> NUMBER_PARAM =
            GROUP.optional("page.number.param", Target.TYPE, "Where the page number is sent.", "pagenumberparam");
    public static final Setting<String> TRY_PARAM = GROUP.optional(
            "page.try.param",
            Type.of("string", PagingSettings::triable),
            "With `page.url.path=auto`, the query parameter for the page number or offset, where it is not known what that counts from. It is tried even if the first page shows no sign of more. Set to nothing, it leaves only links to be followed.");
    public static final Setting<Target> SIZE_PARAM =
            GROUP.with().optional("page.size.param", Target.TYPE, "Where `page.size` is sent.", "pagesizeparam");
    public static final Setting<Integer> SIZE = GROUP.with()
            .optional("page.size", Type.count(1, Integer.MAX_VALUE), "The number of rows to ask for.", "pagesize");
    public static final Setting<Long> START =
            GROUP.optional("page.start", Type.whole(0, Long.MAX_VALUE), "The first offset (0) or page number (1).");
    static final Setting<String> STEP = GROUP.define(
            "page.step",
            Type.choice("rows", "size"),
            "rows",
            "Whether offsets advance by the rows received or by `page.size`, as a source that hides rows needs.");
    public static final Setting<Locator> MORE_PATH = GROUP.with()
            .optional("page.more.path", Locator.TYPE, "A flag that is false on the last page.", "hasmorepath");
    public static final Setting<Locator> LAST_PATH =
            GROUP.with().optional("page.last.path", Locator.TYPE, "A flag that is true on the last page.");
    public static final Setting<Locator> TOTAL_PATH =
            GROUP.with().optional("page.total.path", Locator.TYPE, "The number of rows in all.");
    public static final Setting<Long> CAP = GROUP.optional(
            "page.total.max",
            Type.whole(1, Long.MAX_VALUE),
            "The most rows that the source gives for one search. A chunk whose `page.total.path` is higher is halved until it fits.");
    public static final Setting<Locator> COUNT_PATH =
            GROUP.with().optional("page.count.path", Locator.TYPE, "The number of pages in all.");
    static final Setting<String> EMPTY = GROUP.with()
            .optional(
                    "page.empty",
                    Type.choice("continue", "stop"),
                    "What an empty page means. By default paging goes on under URLs and tokens, or while an end signal says so.");
    public static final Setting<Boolean> VERIFY = GROUP.with()
            .define(
                    "page.verify",
                    Type.BOOLEAN,
                    "true",
                    "Under a mark, and in a run that could send a tombstone, whether offset pages overlap by a row, and pages that may have shifted are read again. Without that, a deletion during a run can hide a row.");
    public static final Setting<Target> MARK_PARAM =
            GROUP.optional("incremental.param", Target.TYPE, "Where the mark is sent, as for a page token.");
    public static final Setting<Locator> SYNC_TOKEN_PATH = GROUP.optional(
            "incremental.token.path",
            Locator.TYPE,
            "In `token` mode, where the next run's link or token is, if it is not the last paging value.");

    private PagingSettings() {}

    private static String triable(String parameter) {
        if (!LikelyParameters.isCounted(parameter)) {
            throw new RowtapException(
                    parameter
                            + " is not named like a page number or an offset, so it cannot be tried. Set page.number.param or page.offset.param, and page.start");
        }
        return parameter;
    }
}
