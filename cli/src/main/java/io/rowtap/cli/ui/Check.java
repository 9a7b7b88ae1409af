package io.rowtap.cli.ui;

/**
 * One thing that a preview has found out, or has not.
 *
 * @param remedy the kind of edit or test that the page offers for it; empty if there is none
 */
record Check(Result result, String text, String remedy) {
    enum Result {
        PASSED,
        /** It shows nothing wrong, and nothing right. */
        OPEN,
        DOUBT
    }

    static Check passed(String text) {
        return new Check(Result.PASSED, text, "");
    }

    static Check open(String text) {
        return new Check(Result.OPEN, text, "");
    }

    static Check doubt(String text) {
        return new Check(Result.DOUBT, text, "");
    }

    Check with(String offered) {
        return new Check(result, text, offered);
    }
}
