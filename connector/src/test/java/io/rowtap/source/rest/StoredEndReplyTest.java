package io.rowtap.source.rest;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StoredEndReplyTest {
    private static final String END =
            "{\"detail\":\"Invalid page\",\"see\":\"https://docs.example.com/errors?topic=paging\"}";

    @AutoClose
    private final FakeApi api = new FakeApi();

    @Test
    void anEndWithALinkIsKnownByTheHashThatIsStored() {
        AtomicInteger rows = new AtomicInteger(12);
        api.answer(asked -> {
            int first = 5 * (Math.max(asked.number("page"), 1) - 1) + 1;
            return first > rows.get() ? FakeApi.status(404, END) : FakeApi.rows(first, Math.min(first + 4, rows.get()));
        });
        Rig rig = Rig.table(api.url(), "id:long", "page.number.param=page");
        rig.run();
        Map<String, Object> offset = new HashMap<>(rig.offset());
        offset.put("learned.replies", "5 19bf0f2d  ");
        rows.set(15);
        assertThat(rig.editOffset(offset).ids()).isEqualTo(Rig.range(1, 15));
    }
}
