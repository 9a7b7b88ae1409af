package io.rowtap.cli.ui;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** What the Deploy screen knows only while the workbench runs. */
final class DeployMemory {
    private final Map<List<String>, String> passwords = new ConcurrentHashMap<>();
    private final Map<Path, String> unsavedIds = new ConcurrentHashMap<>();

    /** A password is for one user at one address, so a change of address does not send it elsewhere. */
    Optional<String> password(DeployTarget target) {
        return Optional.ofNullable(passwords.get(List.of(target.url(), target.user())));
    }

    void keepPassword(DeployTarget target, String password) {
        passwords.put(List.of(target.url(), target.user()), password);
    }

    /** For a profile whose file has none yet. It is random, as profiles on one cluster may have had the same name. */
    String idFor(Path folder) {
        String name = String.valueOf(folder.getFileName()).replaceAll("[^A-Za-z0-9]+", "-");
        return unsavedIds.computeIfAbsent(
                folder, unused -> (name + "-" + UUID.randomUUID().toString().substring(0, 6)).replaceFirst("^-+", ""));
    }

    /** The next profile in that place gets another. */
    void forgetId(Path folder) {
        unsavedIds.remove(folder);
    }
}
