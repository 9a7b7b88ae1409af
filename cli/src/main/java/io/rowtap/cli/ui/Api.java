package io.rowtap.cli.ui;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.plan.AllSettings;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Type;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the page can ask for. Each action takes a JSON object and gives one. */
record Api(Profiles profiles, DeployMemory deploying) {
    Api(Profiles profiles) {
        this(profiles, new DeployMemory());
    }

    Object call(String action, JsonNode request) throws IOException, InterruptedException {
        return switch (action) {
            case "catalog" -> catalog();
            case "profiles" -> profiles.list();
            case "profile.create" -> profiles.create(text(request, "name"));
            case "profile.rename" -> profiles.rename(text(request, "profile"), text(request, "name"));
            case "profile.delete" -> profiles.delete(text(request, "profile"));
            case "spec.operations" -> NewTable.spec(text(request, "spec")).operations();
            default -> inProfile(action, profiles.open(text(request, "profile")), request);
        };
    }

    private Object inProfile(String action, ProfileFolder profile, JsonNode request)
            throws IOException, InterruptedException {
        String file = text(request, "file");
        return switch (action) {
            case "file.rename" -> profile.rename(file, text(request, "name"));
            case "file.delete" -> profile.delete(file);
            case "file.dependants" ->
                profile.dependants(file).stream().map(ProfileFolder::tableOf).toList();
            case "sample.test" -> PreviewCollector.ofSample(profile, file);
            case "table.create" -> NewTable.of(profile, text(request, "name"), text(request, "source"));
            case "spec.create" -> {
                Stream<String> chosen = request.path("operations").valueStream().map(JsonNode::asText);
                yield NewTable.ofSpec(profile, text(request, "spec"), chosen.toList());
            }
            case "table.open" -> TableView.of(profile, file);
            case "table.edit" -> {
                new TableEdit(profile, file).apply(request.path("edit"));
                yield TableView.of(profile, file);
            }
            case "table.test" -> PreviewCollector.ofTable(profile, file);
            case "diagram" -> Diagram.of(profile);
            default -> new Deployer(profile, deploying).call(action, request);
        };
    }

    static String text(JsonNode request, String member) {
        return request.path(member).asText();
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
