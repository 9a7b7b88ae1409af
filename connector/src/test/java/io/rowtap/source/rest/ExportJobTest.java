package io.rowtap.source.rest;

import static io.rowtap.FakeApi.json;
import static io.rowtap.FakeApi.ok;
import static io.rowtap.FakeApi.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.rowtap.FakeApi;
import io.rowtap.FakeApi.Asked;
import io.rowtap.engine.Rig;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportJobTest {
    @AutoClose
    final FakeApi api = new FakeApi();

    /** The replies to the status request, in turn; the last stays. */
    private final Deque<Object> statuses = new ArrayDeque<>(
            List.of(json("{'state':'Running'}"), json("{'state':'Done','files':['/parts/1','/parts/2']}")));

    private Rig job(String... settings) {
        api.answer(asked -> {
            if (asked.path().equals("/jobs")) {
                return json("{'id':'j%d'}", starts().size());
            } else if (asked.path().startsWith("/jobs/")) {
                return statuses.size() > 1 ? statuses.remove() : statuses.element();
            }
            int part = asked.path().equals("/rows")
                    ? asked.number("locator") + 1
                    : Integer.parseInt(asked.path().substring("/parts/".length()));
            return ok("id\n" + (2 * part - 1) + "\n" + 2 * part + "\n")
                    .header("Content-Type", "text/csv")
                    .header("Locator", part < 2 ? part : "null");
        });
        return new Rig()
                .set(
                        "table.t.job.uri=" + api.url() + "/jobs",
                        "job.id.path=/id",
                        "job.status.uri=" + api.url() + "/jobs/{{job.id}}",
                        "job.done.when=/state=Done",
                        "job.failed.when=/state=Failed",
                        "job.result.path=/files")
                .set(settings);
    }

    private List<Asked> starts() {
        return api.requests.stream()
                .filter(asked -> asked.path().equals("/jobs"))
                .toList();
    }

    @Test
    void aJobIsStartedForEachSliceAndAwaited() {
        Rig rig = job("foreach=a,b", json("job.data={'object':'{{loop}}'}"));
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L, 1L, 2L, 3L, 4L);
        assertThat(starts())
                .extracting(Asked::method, Asked::body)
                .containsExactly(tuple("POST", json("{'object':'a'}")), tuple("POST", json("{'object':'b'}")));
        assertThat(rig.waits).containsExactly(Duration.ofSeconds(10));
    }

    @Test
    void aResultWithAnotherSignOfMoreFailsUnlessOnePageIsAll() {
        Rig rig = job();
        api.answer(asked -> json(
                "{'id':'j','state':'Done','files':['/a'],'has_more':%s,'data':[{'n':1}]}",
                asked.path().equals("/a")));
        assertThat(rig.failure()).contains("/has_more is true", "page.url.path");
        assertThat(rig.set("page.url.path=").restart().run()).containsExactly("{'n':1}");
    }

    @Test
    void aResultIsFollowedByItsLinksAndNeverTried() {
        Rig rig = job();
        api.answer(asked -> switch (asked.path()) {
            case "/jobs" -> json("{'id':'j'}");
            case "/jobs/j" -> json("{'state':'Done','files':['/a','/c']}");
            case "/a" -> json("{'data':%s,'next':'/b'}", FakeApi.rows(1, 10));
            case "/b" -> json("{'data':%s}", FakeApi.rows(11, 20));
            default -> json("{'data':%s}", FakeApi.rows(21, 30));
        });
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 30));
        assertThat(api.requests).extracting(Asked::path).containsExactly("/jobs", "/jobs/j", "/a", "/b", "/c");
    }

    @Test
    void aCrashAtAnyRecordGoesOnWithTheSameJob() {
        Rig whole = job();
        whole.ids();
        for (int records = 1; records < whole.sent.size(); records++) {
            api.requests.clear();
            Rig rig = job();
            rig.ids();
            rig.crashAfter(records).ids();
            assertThat(Rig.idsOf(rig.topic("c.t")))
                    .as("after %d records", records)
                    .containsExactly(1L, 2L, 3L, 4L);
            assertThat(starts()).hasSize(1);
        }
    }

    @Test
    void uriIsReadWithItsPagingAndTheMarkGoesWithTheStart() {
        Rig rig = job(
                "job.result.path=",
                "uri=" + api.url() + "/rows?job={{job.id}}",
                "page.token.path=header:Locator",
                "page.token.param=locator",
                "incremental.column=id",
                "incremental.param=since");
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L);
        assertThat(rig.ids()).isEmpty();
        assertThat(starts()).extracting(asked -> asked.param("since")).containsExactly(null, "4");
        assertThat(api.last().url().query()).isEqualTo("job=j2&locator=1");
    }

    @Test
    void aFailedJobSaysWhyAndARestartBeginsAnother() {
        statuses.addFirst(json("{'state':'Failed','error':'no field Foo'}"));
        Rig rig = job();
        assertThat(rig.failure()).contains("j1 has failed", "no field Foo");
        assertThat(rig.restart().ids()).hasSize(4);
        assertThat(starts()).hasSize(2);
    }

    @Test
    void aLinkInTheStatusOfAFailedJobIsShownWithoutItsSignature() {
        statuses.addFirst(json(
                "{'state':'Failed','partial':'https://files.example.com/a.csv?e=1\\u0026s=c2lnbmVk','error':'full'}"));
        assertThat(job().failure())
                .contains("https://files.example.com/a.csv?***", "full")
                .doesNotContain("c2lnbmVk");
    }

    @Test
    void aLinkInTheValueThatShowsAnErrorIsShownWithoutItsSignature() {
        api.always(json("{'error':'failed at https://files.example.com/a.csv?s=c2lnbmVk'}"));
        assertThat(Rig.table(api.url(), "id:long", "error.path=/error").failure())
                .contains("/error is failed at")
                .doesNotContain("c2lnbmVk");
    }

    @Test
    void aJobThatTheSourceHasForgottenIsStartedOnceMore() {
        statuses.addFirst(status(404, ""));
        statuses.addFirst(json("{'state':'Running'}"));
        assertThat(job().ids()).hasSize(4);
        assertThat(starts()).hasSize(2);
    }

    @Test
    void aStateThatNoSettingNamesIsNotAwaitedForEver() {
        statuses.add(json("{'state':'Aborted'}"));
        statuses.removeIf(status -> status.toString().contains("Done"));
        assertThat(job("job.timeout.ms=60000").failure()).contains("job.timeout.ms", "Aborted");
    }

    @Test
    void aWrongResultPathIsNoEmptyResult() {
        assertThat(job("job.result.path=/urls").failure()).contains("no URL at /urls");
        statuses.add(json("{'state':'Done','files':null}"));
        statuses.remove();
        assertThat(job().ids()).isEmpty();
    }

    @Test
    void resultsElsewhereGetNoCredentials() {
        try (FakeApi bucket = new FakeApi().always(FakeApi.rows(1, 2))) {
            statuses.add(json("{'state':'Done','files':['%s/a.json?sig=a%%2Fb']}", bucket.url()));
            statuses.removeIf(status -> status.toString().contains("parts"));
            assertThat(job("auth.scheme=bearer", "auth.token=s3cret-token").ids())
                    .hasSize(2);
            assertThat(starts().get(0).header("Authorization")).isEqualTo("Bearer s3cret-token");
            assertThat(bucket.last().header("Authorization")).isNull();
            assertThat(bucket.last().url().encodedQuery()).isEqualTo("sig=a%2Fb");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "job.id.path=, an export job needs it",
        "uri=http://127.0.0.1/x, Set one of the two",
        "table.t.job.uri=, the table has none"
    })
    void aJobThatCannotBeFollowedIsRefused(String setting, String message) {
        assertThat(job(setting).problems()).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    'files':['/parts/1'],'has_more':true => more results than its status lists
    'files':[{'url':'/parts/1'}] => no URL at /files
    """)
    void aStatusThatDoesNotListAllResultsFails(String members, String message) {
        statuses.addFirst(json("{'state':'Done'," + members + "}"));
        assertThat(job().failure()).contains(message);
    }

    @Test
    void theSignatureOfAResultIsNotShown() {
        try (FakeApi bucket = new FakeApi().always(status(403, ""))) {
            statuses.addFirst(json("{'state':'Done','files':['%s/a.json?Signature=abcdefgh']}", bucket.url()));
            assertThat(job().failure()).contains("403").doesNotContain("abcdefgh");
        }
    }
}
