package io.rowtap.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtap.RowtapException;
import io.rowtap.output.Message;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class RecordQueueTest {
    private static final Layout LAYOUT =
            new Layout("t", List.of(new Column("id", ColumnType.of(ColumnType.Base.LONG))));

    private final RecordQueue queue = new RecordQueue();

    private static List<Message> rows(long... ids) {
        return LongStream.of(ids)
                .mapToObj(id -> Row.made(LAYOUT, new Object[] {id}, false, "row " + id))
                .map(row -> new Message(Message.Content.ROW, "t", row, Map.of("table", "t"), Map.of()))
                .toList();
    }

    private static List<Long> ids(List<SourceRecord> records) {
        return records.stream()
                .map(record -> ((Struct) record.value()).getInt64("id"))
                .toList();
    }

    @Test
    void batchesKeepTheirOrderAndTheirSchemaWhicheverThreadMakesTheRecords() throws InterruptedException {
        Runnable delivered = () -> {};
        queue.emit(rows(1, 2), delivered);
        queue.emit(rows(3), delivered);
        queue.emit(rows(4, 5));

        List<SourceRecord> first = queue.take(4);
        assertThat(ids(first)).containsExactly(1L, 2L, 3L);
        assertThat(first).allSatisfy(record -> {
            assertThat(record.valueSchema()).isSameAs(first.get(0).valueSchema());
            assertThat(((RowRecord) record).delivered).isSameAs(delivered);
        });
        assertThat(ids(queue.take(1))).containsExactly(4L, 5L);
        assertThat(queue.take(1)).isNull();
    }

    @Test
    void whileKafkaAcknowledgesNothingOnlyAnUrgentRecordIsTaken() throws InterruptedException {
        AtomicInteger delivered = new AtomicInteger();
        queue.emit(rows(1), delivered::incrementAndGet);
        SourceRecord first = queue.take(1).get(0);
        CompletableFuture.runAsync(() -> queue.acknowledge(first)).join();
        assertThat(delivered).hasValue(1);
        queue.emit(rows(new long[ProducerBacklog.MOST + 1]));
        List<SourceRecord> backlog = queue.take(1);
        queue.emit(rows(2));
        queue.emitFirst(rows(9).get(0));

        assertThat(ids(queue.take(1))).containsExactly(9L);
        for (int poll = 0; poll < 10; poll++) {
            assertThat(queue.take(1)).isNull();
        }
        backlog.forEach(queue::acknowledge);
        assertThat(ids(queue.take(1))).containsExactly(2L);
    }

    @Test
    void aFailureComesAfterTheRowsBeforeItAndAnUrgentRecordBeforeBoth() throws InterruptedException {
        queue.emit(rows(1));
        queue.fail(new RowtapException("it broke"));
        queue.emitFirst(rows(9).get(0));

        assertThat(ids(queue.take(10))).containsExactly(9L);
        assertThat(ids(queue.take(10))).containsExactly(1L);
        assertThatThrownBy(() -> queue.take(10)).hasMessage("it broke");
    }
}
