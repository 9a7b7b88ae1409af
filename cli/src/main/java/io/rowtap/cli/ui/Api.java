package io.rowtap.cli.ui;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.cli.draft.Literal;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.plan.AllSettings;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Type;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the page can ask for. Each action takes a JSON object and gives one. */
record Api(Profiles profiles, DeployMemory deploying) {
    Api(Profiles profiles) {
        this(profiles, new DeployMemory());
    }

    Object call(String action, JsonNode request, Activity activity) throws IOException, InterruptedException {
        return switch (action) {
            case "catalog" -> catalog();
            case "profiles" -> profiles.list();
            case "profile.first" -> profiles.first();
            case "profile.create" -> profiles.create(text(request, "name"));
            case "profile.rename" -> profiles.rename(text(request, "profile"), text(request, "name"));
            case "profile.delete" -> profiles.delete(text(request, "profile"));
            case "spec.operations" -> NewTable.spec(text(request, "spec")).operations();
            case "source.values" -> NewTable.valuesIn(text(request, "source"));
            default -> inProfile(action, profiles.open(text(request, "profile"), activity), request);
        };
    }

    private Object inProfile(String action, ProfileFolder profile, JsonNode request)
            throws IOException, InterruptedException {
        String file = text(request, "file");
        String name = text(request, "name");
        return switch (action) {
            case "file.rename" -> profile.rename(file, name);
            case "file.delete" -> profile.delete(file);
            case "file.dependants" ->
                new TableLinks(profile)
                        .dependants(file).stream().map(ProfileFolder::tableOf).toList();
            case "file.version" -> profile.read(file).version();
            case "sample.test" -> PreviewCollector.ofSample(profile, file, texts(request.path("settings")));
            case "sample.table" -> NewTable.ofSample(profile, file, texts(request.path("settings")));
            case "script.create" -> profile.create(file, new RsdDocument(text(request, "source")), secrets(request));
            case "table.create" -> NewTable.of(profile, name, text(request, "source"), secrets(request));
            case "spec.create" -> {
                Stream<String> chosen = request.path("operations").valueStream().map(JsonNode::asText);
                yield NewTable.ofSpec(profile, text(request, "spec"), chosen.toList(), secrets(request));
            }
            case "table.open" -> TableView.of(profile, file);
            case "table.edit" -> new TableEdit(profile, file).apply(request);
            case "table.propose" -> new TableEdit(profile, file).propose(request.path("edit"));
            case "table.test" -> {
                if (request.path("afresh").asBoolean()) {
                    profile.searches().clear();
                }
                yield PreviewCollector.ofTable(
                        profile, file, request.path("whole").asBoolean());
            }
            case "diagram" -> Diagram.of(profile);
            default -> new Deployer(profile, deploying).call(action, request);
        };
    }

    static String text(JsonNode request, String member) {
        return request.path(member).asText();
    }

    static Map<String, String> texts(JsonNode object) {
        Map<String, String> texts = new LinkedHashMap<>();
        object.forEachEntry((key, value) -> texts.put(key, value.asText()));
        return texts;
    }

    /** The values that the user has chosen as secrets. */
    static List<Literal> secrets(JsonNode request) {
        return request.path("secrets")
                .valueStream()
                .filter(chosen -> !text(chosen, "value").isEmpty())
                .map(chosen -> Literal.known(text(chosen, "name"), text(chosen, "value")))
                .toList();
    }

    private record SettingInfo(
            String key,
            String help,
            List<String> choices,
            @Nullable String fallback,
            boolean secret) {}

    private static List<SettingInfo> catalog() {
        return AllSettings.catalog().groups().stream()
                .flatMap(group -> group.settings().stream())
                .filter(setting -> setting.reach() != Setting.Reach.CONNECTOR && !setting.equals(ScriptSettings.RSD))
                .map(setting -> new SettingInfo(
                        setting.key(),
                        setting.help(),
                        setting.type().choices(),
                        setting.fallback(),
                        setting.type().secrecy() == Type.Secrecy.SECRET))
                .toList();
    }
}
