package io.rowtap.cli.ui;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.RowtapException;
import io.rowtap.cli.draft.Literal;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.plan.AllSettings;
import io.rowtap.row.ColumnType;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Type;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes one change to a table. An edit names what it changes, and the version of the file that it was made on. */
record TableEdit(ProfileFolder profile, String file) {
    /** Nothing was saved, as the edit has values that look secret. The page asks, and sends it again with the answer. */
    record Question(List<Literal> ask) {}

    /** What an edit that needs the source would make of a version of the file. */
    record Proposal(String version, String text) {}

    /** Gives the table as it is then, or a {@link Question}. */
    Object apply(JsonNode request) throws IOException {
        RsdDocument old = profile.read(file, Api.text(request, "version"));
        RsdDocument edited = edited(old, request.path("edit"));
        TableSecrets secrets = new TableSecrets(profile, file);
        List<Literal> undecided = secrets.undecided(old, edited);
        if (!undecided.isEmpty() && !request.has("secrets")) {
            return new Question(undecided);
        }
        profile.write(file, old, secrets.admit(old, edited, Api.secrets(request)));
        return TableView.of(profile, file);
    }

    private RsdDocument edited(RsdDocument old, JsonNode edit) throws IOException {
        String name = Api.text(edit, "name");
        String value = Api.text(edit, "value");
        return switch (Api.text(edit, "kind")) {
            case "text" -> new RsdDocument(value);
            case "nothing" -> old;
            case "settings" -> PagingEdits.sideBySide(old, withSettings(old, Api.texts(edit.path("values"))));
            case "input" -> old.info().withInput(name, edit.path("value").isNull() ? null : value);
            case "secret" -> new TableSecrets(profile, file).withValue(old, name, value);
            case "allow secret" -> {
                profile.secrets().allow(name, Destinations.of(profile).originsOf(file, old));
                yield old;
            }
            case "clear secret" -> {
                profile.secrets().clear(name);
                yield old;
            }
            case "column" -> ColumnEdits.withParts(old, edit.path("column"), edit.path("parts"));
            case "add column" -> ColumnEdits.plus(old, name, value, ColumnType.STRING.toString());
            case "remove column" -> ColumnEdits.without(old, ColumnEdits.named(edit.path("column")));
            case "pick" ->
                ColumnEdits.withRole(old, Api.text(edit, "role"), edit.path("steps"), Api.text(edit, "type"));
            case "next page" -> PagingEdits.withNextPage(old, edit);
            case "paging" -> PagingEdits.withStyle(old, value);
            case "parent" -> PagingEdits.sideBySide(old, new ParentColumns(profile).withParent(old, value));
            default -> throw new IllegalArgumentException("There is no such edit.");
        };
    }

    /** Saves nothing, so other edits can be made while the source is slow. */
    Proposal propose(JsonNode edit) throws IOException {
        RsdDocument old = profile.read(file);
        String value = Api.text(edit, "value");
        Detection detection = new Detection(profile, file);
        RsdDocument edited = switch (Api.text(edit, "kind")) {
            case "detect" -> detection.addAll(old);
            case "find paging" -> detection.withFoundPaging(old);
            case "rows" -> detection.withRowsAt(old, value);
            case "pick rows" ->
                detection.withRowsAt(
                        old, TreePaths.of(old).plus(TreePaths.names(edit.path("steps")), !old.hasModel("Document")));
            case "model" -> new ModelChange(profile, file).apply(old, value);
            default -> throw new IllegalArgumentException("There is no such edit.");
        };
        return new Proposal(old.version(), edited.text());
    }

    /** An empty value removes its setting. */
    RsdDocument withSettings(RsdDocument document, Map<String, String> values) throws IOException {
        RsdDocument edited = document;
        for (Map.Entry<String, String> given : values.entrySet()) {
            String key = given.getKey();
            String value = given.getValue();
            Setting<?> setting = AllSettings.catalog().find(key).orElseThrow(() -> {
                Optional<String> hint = AllSettings.catalog().nearest(key).map(near -> " Did you mean " + near + "?");
                return new RowtapException("There is no setting " + key + "." + hint.orElse(""));
            });
            if (setting.type().secrecy() == Type.Secrecy.SECRET && !value.isEmpty()) {
                edited = new TableSecrets(profile, file).withSetting(edited, key, value);
            } else {
                edited = MarkEdits.afterChangeOf(setting, edited.with(key, value));
            }
        }
        return edited;
    }
}
