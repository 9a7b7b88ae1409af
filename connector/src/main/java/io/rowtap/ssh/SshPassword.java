package io.rowtap.ssh;

import io.rowtap.RowtapException;
import java.util.List;
import java.util.Locale;
import net.schmizz.sshj.userauth.method.AuthKeyboardInteractive;
import net.schmizz.sshj.userauth.method.AuthMethod;
import net.schmizz.sshj.userauth.method.AuthPassword;
import net.schmizz.sshj.userauth.method.ChallengeResponseProvider;
import net.schmizz.sshj.userauth.password.PasswordUpdateProvider;
import net.schmizz.sshj.userauth.password.PasswordUtils;
import net.schmizz.sshj.userauth.password.Resource;

/**
 * Gives a password in one login, and ends that login at any other question. The library's own answers would change a password
 * that has expired to a blank one.
 */
final class SshPassword implements ChallengeResponseProvider, PasswordUpdateProvider {
    /** How the message of such an end starts. */
    static final String UNANSWERED = "refused the login, and asks";

    private final String password;
    private boolean answered;

    SshPassword(String password) {
        this.password = password;
    }

    AuthMethod plain() {
        return new AuthPassword(PasswordUtils.createOneOff(password.toCharArray()), this);
    }

    AuthMethod prompted() {
        return new AuthKeyboardInteractive(this);
    }

    @Override
    public char[] getResponse(String prompt, boolean echo) {
        if (answered || echo || !prompt.toLowerCase(Locale.ROOT).contains("password")) {
            throw unanswered(prompt);
        }
        answered = true;
        return password.toCharArray();
    }

    @Override
    public char[] provideNewPassword(Resource<?> account, String prompt) {
        throw unanswered(prompt);
    }

    private static RowtapException unanswered(String prompt) {
        return new RowtapException(UNANSWERED + " \"" + RowtapException.excerpt(prompt)
                + "\". Check that password is right and has not expired, or set sftp.private.key");
    }

    @Override
    public List<String> getSubmethods() {
        return List.of();
    }

    @Override
    @SuppressWarnings("rawtypes")
    public void init(Resource account, String name, String instruction) {}

    @Override
    public boolean shouldRetry() {
        return false;
    }

    @Override
    public boolean shouldRetry(Resource<?> account) {
        return false;
    }
}
