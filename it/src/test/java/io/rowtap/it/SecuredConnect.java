package io.rowtap.it;

import io.rowtap.cli.kafka.Jvm;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.Credentials;

/** A Connect cluster whose REST API has TLS from a private authority, and basic auth for the user ann. */
final class SecuredConnect implements AutoCloseable {
    static final String PASSWORD = "p@ss/w%41rd";
    private static final String EXTENSION = "org.apache.kafka.connect.rest.basic.auth.extension.";

    private final Cluster cluster;
    private final String group;
    private final PrivateAuthority authority;
    private final Path jaas;
    private final List<Worker> workers = new ArrayList<>();

    SecuredConnect(Cluster cluster, String group) throws IOException, GeneralSecurityException {
        this.cluster = cluster;
        this.group = group;
        Path folder = cluster.newFolder();
        authority = new PrivateAuthority(folder);
        Path users = Files.writeString(folder.resolve("users"), "ann: " + PASSWORD);
        jaas = Files.writeString(
                folder.resolve("jaas"),
                "KafkaConnect { %sPropertyFileLoginModule required file=\"%s\"; };".formatted(EXTENSION, users));
    }

    /** Starts the workers side by side, each with these settings and variables beside its own. */
    void start(int count, Map<String, String> settings, Map<String, String> variables) throws IOException {
        while (workers.size() < count) {
            workers.add(newWorker(settings, variables));
        }
        for (Worker worker : workers) {
            worker.launch();
        }
        workers.forEach(Worker::awaitHealth);
    }

    private Worker newWorker(Map<String, String> more, Map<String, String> variables) throws IOException {
        String url = "https://" + Jvm.freeAddress();
        Map<String, String> settings = new HashMap<>(authority.serverSettings("listeners.https."));
        // A worker passes requests on to another, which has the same certificate.
        Map.copyOf(settings).forEach((key, value) -> settings.put(key.replace("keystore", "truststore"), value));
        settings.put("listeners", url);
        settings.put("rest.advertised.listener", "https");
        settings.put("rest.extension.classes", EXTENSION + "BasicAuthSecurityRestExtension");
        settings.putAll(more);
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("JDK_JAVA_OPTIONS", Launch.QUICK_START + " \"-Djava.security.auth.login.config=" + jaas + "\"");
        Worker worker = new Worker(
                cluster.address(), cluster.plugins(), cluster.newFolder(), group, "384m", settings, List.of());
        worker.secure(
                new ConnectApi(
                        url,
                        HttpClient.newBuilder().sslContext(authority.clientContext()),
                        Map.of("Authorization", Credentials.basic("ann", PASSWORD))),
                environment,
                Build.HOME.resolve("it/target/basic-auth/*").toString());
        return worker;
    }

    /** That of the first worker. */
    ConnectApi api() {
        return api(0);
    }

    ConnectApi api(int worker) {
        return workers.get(worker).api();
    }

    /** The path of the authority's certificate, in PEM. */
    String certificate() {
        return authority.certificate();
    }

    /** Runs the command as ann with this password, at the first worker. */
    Launch launch(String password, String... arguments) throws IOException {
        String address = "--connect=" + api().url().replace("//", "//ann@");
        return new Launch(
                Map.of("ROWTAP_CONNECT_PASSWORD", password, "ROWTAP_OPTS", Launch.QUICK_START),
                Stream.concat(Stream.of(arguments), Stream.of(address)).toArray(String[]::new));
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
    }
}
