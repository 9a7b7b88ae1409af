package io.rowtap.cli.kafka;

import static java.util.Map.entry;

import io.rowtap.cli.deploy.ProducerSettings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.connect.cli.ConnectStandalone;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.runtime.Connect;
import org.apache.kafka.connect.runtime.ConnectorConfig;
import org.apache.kafka.connect.runtime.Herder;
import org.apache.kafka.connect.runtime.TargetState;
import org.apache.kafka.connect.runtime.isolation.Plugins;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorInfo;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorOffset;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorOffsets;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorStateInfo;
import org.apache.kafka.connect.runtime.rest.entities.Message;
import org.apache.kafka.connect.runtime.standalone.StandaloneHerder;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.util.Callback;
import org.apache.kafka.connect.util.FutureCallback;

/** Kafka's own standalone Connect worker, in this JVM, with the plugins of the class path. */
public final class EmbeddedWorker implements AutoCloseable {
    private final Connect<StandaloneHerder> connect;

    /** @param kafka the settings by which a client reaches the cluster */
    public EmbeddedWorker(Map<String, String> kafka, Path offsetFile) {
        connect = new ConnectStandalone().startConnect(settings(kafka, offsetFile));
    }

    /**
     * Validates a connector and starts it.
     *
     * @param revision given a partition and its stored offset, gives the offset to start from
     */
    public void deploy(String name, Map<String, String> config, BinaryOperator<Map<String, ?>> revision)
            throws InterruptedException {
        Herder herder = connect.herder();
        EmbeddedWorker.<Herder.Created<ConnectorInfo>>await(
                done -> herder.putConnectorConfig(name, config, TargetState.STOPPED, false, done));
        ConnectorOffsets stored = await(done -> herder.connectorOffsets(name, done));
        Map<Map<String, ?>, Map<String, ?>> revised = new HashMap<>();
        for (ConnectorOffset entry : stored.offsets()) {
            Map<String, ?> offset = revision.apply(entry.partition(), entry.offset());
            if (!offset.equals(entry.offset())) {
                revised.put(entry.partition(), offset);
            }
        }
        if (!revised.isEmpty()) {
            EmbeddedWorker.<Message>await(done -> herder.alterConnectorOffsets(name, revised, done));
        }
        herder.resumeConnector(name);
    }

    /** The topics that the connector has written to so far. */
    public Collection<String> topics(String name) {
        return connect.herder().connectorActiveTopics(name).topics();
    }

    /** Why the connector or one of its tasks failed, if one did. */
    public Optional<String> failure(String name) {
        ConnectorStateInfo status = connect.herder().connectorStatus(name);
        return Stream.concat(Stream.of(status.connector()), status.tasks().stream())
                .map(ConnectorStateInfo.AbstractState::trace)
                .filter(Objects::nonNull)
                .map(Traces::message)
                .findFirst();
    }

    /** A converter that reads the values which a connector with this config writes. */
    public Converter valueConverter(Map<String, String> config) {
        Plugins plugins = connect.herder().plugins();
        String key = ConnectorConfig.VALUE_CONVERTER_CLASS_CONFIG;
        if (config.containsKey(key)) {
            return plugins.newConverter(new ConnectorConfig(plugins, config), key, Plugins.ClassLoaderUsage.PLUGINS);
        }
        JsonConverter json = new JsonConverter();
        json.configure(Map.of(), false);
        return json;
    }

    /** Returns once the tasks have sent what they had and stored their offsets. */
    @Override
    public void close() {
        // After Ctrl-C, Connect's own shutdown hook does the stopping. A second stop would end the wait for that one.
        if (!isJvmExiting()) {
            connect.stop();
        }
        connect.awaitStop();
    }

    private static boolean isJvmExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
            return false;
        } catch (IllegalStateException exiting) {
            return true;
        }
    }

    private static <T> T await(Consumer<Callback<T>> request) throws InterruptedException {
        FutureCallback<T> done = new FutureCallback<>();
        request.accept(done);
        try {
            return done.get();
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            // Connect ends a list of config errors with a pointer to its REST API.
            throw new ConnectException(String.valueOf(cause.getMessage()).replaceAll("\nYou can also find.*", ""), e);
        }
    }

    private static Map<String, String> settings(Map<String, String> kafka, Path offsetFile) {
        Map<String, String> settings = new HashMap<>(kafka);
        settings.putAll(Providers.workerSettings());
        settings.put("listeners", "http://127.0.0.1:0");
        settings.put("plugin.discovery", "service_load");
        settings.put("offset.storage.file.filename", offsetFile.toString());
        settings.put("offset.flush.interval.ms", "1000");
        settings.put("key.converter", io.rowtap.json.JsonConverter.class.getName());
        settings.put("value.converter", io.rowtap.json.JsonConverter.class.getName());
        settings.put("key.converter.decimal.format", "NUMERIC");
        settings.put("value.converter.decimal.format", "NUMERIC");
        ProducerSettings.FASTEST.forEach((key, value) -> settings.put("producer." + key, value));
        kafka.forEach(
                (key, value) -> Stream.of("producer.", "admin.").forEach(client -> settings.put(client + key, value)));
        return settings;
    }
}
