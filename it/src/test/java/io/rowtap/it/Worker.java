package io.rowtap.it;

import static org.awaitility.Awaitility.await;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import io.rowtap.cli.kafka.Jvm;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** A distributed Connect worker in a JVM of its own. It can be killed, and started again at the same address. */
final class Worker implements AutoCloseable {
    private static final String JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";

    private final ProcessBuilder command;
    private ConnectApi api;
    private final Path log;
    private Process process;

    Worker(
            String broker,
            Path plugins,
            Path folder,
            String group,
            String heap,
            Map<String, String> overrides,
            List<String> jvmOptions)
            throws IOException {
        String url = "http://" + Jvm.freeAddress();
        Map<String, String> settings = settings(group);
        settings.putAll(Map.of("bootstrap.servers", broker, "listeners", url, "plugin.path", plugins.toString()));
        settings.putAll(overrides);
        Path properties = folder.resolve("worker.properties");
        Jvm.writeProperties(properties, settings);

        api = new ConnectApi(url);
        log = folder.resolve("worker.log");
        command = new ProcessBuilder(
                        Jvm.command(),
                        "-Xmx" + heap,
                        "-Djava.rmi.server.hostname=127.0.0.1",
                        "-Drowtap.file.roots=" + plugins.getParent(),
                        "-cp",
                        Build.stockKafka(),
                        "org.apache.kafka.connect.cli.ConnectDistributed",
                        properties.toString())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()));
        command.command().addAll(1, jvmOptions);
    }

    ConnectApi api() {
        return api;
    }

    /**
     * Prepares the start of a worker whose settings secure its REST API.
     *
     * @param jars go after Kafka's on the class path
     */
    void secure(ConnectApi secured, Map<String, String> environment, String jars) {
        api = secured;
        command.environment().putAll(environment);
        List<String> words = command.command();
        int classPath = words.indexOf("-cp") + 1;
        words.set(classPath, words.get(classPath) + File.pathSeparator + jars);
    }

    void start() throws IOException {
        launch();
        awaitHealth();
    }

    /** Returns at once, so that several workers can start side by side. */
    void launch() throws IOException {
        Process started = command.start();
        process = started;
        // An interrupted build closes nothing.
        Runtime.getRuntime().addShutdownHook(new Thread(started::destroyForcibly));
    }

    void awaitHealth() {
        await("the worker that logs to " + log)
                .atMost(Duration.ofMinutes(2))
                .failFast("The worker exited; see " + log, () -> !process.isAlive())
                .until(api::isHealthy);
    }

    /** Starts the worker's JMX agent on loopback, as an operator's jcmd would, and connects to it. */
    @SuppressWarnings("BanJNDI") // The address is that of a process which this test has started.
    JMXConnector openJmx() throws IOException, AttachNotSupportedException {
        String address = Jvm.freeAddress();
        String port = address.replaceFirst(".*:", "");
        Properties agent = new Properties();
        Map.of("host", "127.0.0.1", "port", port, "rmi.port", port, "authenticate", "false", "ssl", "false")
                .forEach((key, value) -> agent.put("com.sun.management.jmxremote." + key, value));
        VirtualMachine jvm = VirtualMachine.attach(String.valueOf(process.pid()));
        jvm.startManagementAgent(agent);
        jvm.detach();
        return JMXConnectorFactory.connect(new JMXServiceURL("service:jmx:rmi:///jndi/rmi://" + address + "/jmxrmi"));
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** As kill -9 does. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    private static Map<String, String> settings(String group) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "group.id", group,
                "key.converter", JSON_CONVERTER,
                "value.converter", JSON_CONVERTER,
                // Finds only plugins that have their ServiceLoader entries.
                "plugin.discovery", "service_load",
                "offset.storage.partitions", "1",
                "status.storage.partitions", "1",
                "offset.flush.interval.ms", "500",
                // A killed worker's tasks move on as soon as the broker allows.
                "session.timeout.ms", "6000",
                "heartbeat.interval.ms", "1000",
                "scheduled.rebalance.max.delay.ms", "0"));
        for (String store : List.of("config", "offset", "status")) {
            settings.put(store + ".storage.topic", "connect-" + group + "-" + store);
            settings.put(store + ".storage.replication.factor", "1");
        }
        return settings;
    }
}
