package io.rowtap.cli.ui;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.ConnectAccess;
import io.rowtap.cli.deploy.ConnectorFile;
import io.rowtap.cli.deploy.MaskedConfig;
import io.rowtap.cli.draft.GivenValues;
import io.rowtap.cli.draft.SecretForms;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;

/**
 * A change to a profile's connector.json. It names only what it changes, and is made on the file as it is now, so
 * what was changed outside stays.
 *
 * @param request with any of url, user, password, cacert and sendSecrets; with settings, where null removes one; and
 *     with the keys that the user has called no secret as plain
 */
record ConnectorEdit(ProfileConnector before, JsonNode request) {
    /** A setting that is not saved until it has a reference, or the user says that it is no secret. */
    record Doubt(String doubtful, String reference) {}

    Optional<Doubt> doubt() {
        request.path("settings").forEachEntry((key, value) -> refuseTypedSecrets(key + "=" + value.asText("")));
        return request.path("settings")
                .propertyStream()
                .filter(setting -> MaskedConfig.looksSecret(
                        setting.getKey(), setting.getValue().asText("")))
                .map(Map.Entry::getKey)
                .filter(key -> request.path("plain")
                        .valueStream()
                        .map(JsonNode::asText)
                        .noneMatch(key::equals))
                .findFirst()
                .map(key -> new Doubt(key, before.referenceFor(key)));
    }

    ProfileConnector save(DeployMemory memory) throws IOException {
        String text = before.text();
        for (Map.Entry<String, JsonNode> setting : request.path("settings").properties()) {
            text = ConnectorFile.withSetting(
                    text, setting.getKey(), setting.getValue().textValue());
        }
        DeployTarget target = target(memory);
        if (!target.equals(before.target())) {
            text = target.writtenInto(text);
        }
        ProfileConnector after = ProfileConnector.of(before.profile(), text, memory);
        if (after.name().isBlank()) {
            throw new RowtapException("The connector needs a name.");
        }
        after.save();
        memory.forgetId(before.profile().path());
        return after;
    }

    /** A user and a password that stand before the address's host go where they belong, the password into memory. */
    private DeployTarget target(DeployMemory memory) {
        DeployTarget old = before.target();
        String url = request.path("url").asText(old.url()).strip();
        String user = request.path("user").asText(old.user()).strip();
        String password = request.path("password").asText("");
        if (request.has("url") && !url.isEmpty()) {
            HttpUrl given = ConnectAccess.parse(url);
            user = given.username().isEmpty() ? user : given.username();
            password = given.password().isEmpty() ? password : given.password();
            url = given.newBuilder().username("").password("").toString().replaceFirst("/$", "");
            if (url.contains("@")) {
                // A password with a slash in it has been taken for a port and a path.
                throw new RowtapException("Enter the user and the password under Login and certificate.");
            }
        }
        DeployTarget target = new DeployTarget(
                url,
                user,
                request.path("cacert").asText(old.cacert()).strip(),
                request.path("sendSecrets").asBoolean(old.sendSecrets()));
        if (!target.equals(old)) {
            refuseTypedSecrets(String.join("\n", target.url(), target.user(), target.cacert()));
        }
        if (!password.isEmpty()) {
            memory.keepPassword(target, password);
        }
        return target;
    }

    private void refuseTypedSecrets(String text) {
        before.profile().secrets().values().forEach((key, secret) -> {
            SecretForms forms = new SecretForms(secret);
            boolean written = forms.isUnmistakable()
                    ? !forms.offsetsIn(text).isEmpty()
                    : secret.length() >= 4
                            && text.substring(text.indexOf('=') + 1).contains(secret);
            if (written && !MaskedConfig.isReference(secret)) {
                throw new RowtapException("This has the value of the secret " + GivenValues.keyOf(key)
                        + ", which is never written to " + ConnectorFile.NAME
                        + ". Write a reference such as ${env:NAME} in its place.");
            }
        });
    }
}
