package io.rowtap.source.document;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import io.rowtap.engine.Rig;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Runs on mongo-java-server, or on the servers whose URI, less the database, is in the property rowtap.test.mongodb. */
abstract class MongoDbFixture {
    static final String REAL = "rowtap.test.mongodb";

    final String name = "rowtap" + System.nanoTime();
    private de.bwaldvogel.mongo.MongoServer fake;
    MongoClient client;
    MongoDatabase database;
    String uri;

    @BeforeEach
    void start() {
        String server = System.getProperty(REAL);
        if (server == null) {
            fake = new de.bwaldvogel.mongo.MongoServer(new de.bwaldvogel.mongo.backend.memory.MemoryBackend());
            fake.bind("127.0.0.1", 0);
            server = "mongodb://127.0.0.1:" + fake.getLocalAddress().getPort();
        }
        uri = server.replaceFirst("/?(\\?|$)", "/" + name + "$1");
        client = MongoClients.create(uri);
        database = client.getDatabase(name);
    }

    @AfterEach
    void stop() {
        database.drop();
        client.close();
        if (fake != null) {
            fake.shutdownNow();
        }
    }

    void insert(String collection, Stream<String> documents) {
        database.getCollection(collection, BsonDocument.class)
                .insertMany(documents.map(BsonDocument::parse).toList());
    }

    Rig table(String... settings) {
        return Rig.table(uri, "", settings);
    }

    /** Gives the documents the numbers from 1 on as their column id. */
    Rig withIds(List<String> ids) {
        insert(
                "t",
                LongStream.range(0, ids.size()).mapToObj(i -> "{_id: %s, id: %d}".formatted(ids.get((int) i), i + 1)));
        return Rig.table(uri, "id:long");
    }

    static String objectId(long second, long counter) {
        return "{$oid: '%08x%016x'}".formatted(second, counter);
    }
}
