package io.rowtap.benchmarks;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Sorts;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.Document;

/** Scans orders in a MongoDB on loopback, beside the driver's own cursor, which makes a Document of each. */
final class MongoScan {
    private static final String DATABASE = "rowtap_benchmark";
    private static final int STEP = 1000;
    private static final int ROWS = 100_000;

    private MongoScan() {}

    /** The server gets a database of its own, which is dropped at the end. */
    static void print(int port) throws Exception {
        try (MongoClient client = MongoClients.create(uri(port))) {
            try {
                fill(orders(client, ROWS), ROWS);
                fill(orders(client, ROWS / 10), ROWS / 10);
                Turns.compare("MongoDB, against the cursor", scan(port, ROWS), cursor(port));
                Turns.compare("MongoDB, 100,000 documents, against 10,000", 2, scan(port, ROWS), scan(port, ROWS / 10));
                Command.compareSizes("MongoDB", ROWS, 1, rows -> table(port, rows));
            } finally {
                client.getDatabase(DATABASE).drop();
            }
        }
    }

    private static String uri(int port) {
        return "mongodb://127.0.0.1:" + port + "/" + DATABASE + "?directConnection=true";
    }

    private static MongoCollection<Document> orders(MongoClient client, int rows) {
        return client.getDatabase(DATABASE).getCollection("orders" + rows);
    }

    private static void fill(MongoCollection<Document> collection, int rows) {
        collection.drop();
        for (int from = 0; from < rows; from += STEP) {
            collection.insertMany(IntStream.range(from, from + STEP)
                    .mapToObj(id -> Document.parse(Orders.NARROW.order(id).toString()))
                    .map(order -> order.append("updated_at", Instant.parse(order.getString("updated_at"))))
                    .toList());
        }
    }

    private static Turns.Side scan(int port, int rows) {
        return Turns.table(rows, table(port, rows));
    }

    private static List<String> table(int port, int rows) {
        return List.of("uri=" + uri(port), "tables=orders" + rows);
    }

    private static Turns.Side cursor(int port) {
        return first -> {
            var watch = new Turns.Stopwatch();
            try (MongoClient client = MongoClients.create(uri(port))) {
                long members = 0;
                for (Document order : orders(client, ROWS).find().sort(Sorts.ascending("_id"))) {
                    members += order.size();
                }
                return watch.stop(", %,d members".formatted(members));
            }
        };
    }
}
