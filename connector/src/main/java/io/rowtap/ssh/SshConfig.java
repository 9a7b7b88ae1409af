package io.rowtap.ssh;

import com.hierynomus.sshj.key.KeyAlgorithms;
import com.hierynomus.sshj.transport.cipher.BlockCiphers;
import com.hierynomus.sshj.transport.cipher.GcmCiphers;
import com.hierynomus.sshj.transport.kex.DHGroups;
import com.hierynomus.sshj.transport.kex.ExtInfoClientFactory;
import com.hierynomus.sshj.transport.mac.Macs;
import java.security.GeneralSecurityException;
import java.util.List;
import net.schmizz.keepalive.KeepAliveProvider;
import net.schmizz.sshj.ConfigImpl;
import net.schmizz.sshj.common.Factory;
import net.schmizz.sshj.common.KeyType;
import net.schmizz.sshj.common.LoggerFactory;
import net.schmizz.sshj.common.Message;
import net.schmizz.sshj.common.SSHPacket;
import net.schmizz.sshj.common.SecurityUtils;
import net.schmizz.sshj.signature.Signature;
import net.schmizz.sshj.signature.SignatureRSA;
import net.schmizz.sshj.transport.TransportException;
import net.schmizz.sshj.transport.compression.NoneCompression;
import net.schmizz.sshj.transport.kex.Curve25519SHA256;
import net.schmizz.sshj.transport.kex.DH;
import net.schmizz.sshj.transport.kex.DHGexSHA256;
import net.schmizz.sshj.transport.kex.ECDHNistP;
import net.schmizz.sshj.transport.kex.KeyExchange;
import net.schmizz.sshj.transport.random.JCERandom;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/** What Rowtap offers an SSH server, best first. The library's own lists have broken algorithms, and slow ones in front. */
final class SshConfig extends ConfigImpl {
    /** How the message starts with which a weak group ends the connection. */
    static final String WEAK_GROUP = "has chosen a weak group for the key exchange";

    /** The library would log each login, and each failure that it also throws. */
    private static final LoggerFactory NO_LOG = new LoggerFactory() {
        @Override
        public Logger getLogger(String name) {
            return NOPLogger.NOP_LOGGER;
        }

        @Override
        public Logger getLogger(Class<?> type) {
            return NOPLogger.NOP_LOGGER;
        }
    };

    static {
        // The library would add it to the providers of the whole worker, if that has it.
        SecurityUtils.setRegisterBouncyCastle(false);
    }

    SshConfig() {
        setVersion("Rowtap");
        setLoggerFactory(NO_LOG);
        setRandomFactory(new JCERandom.Factory());
        setKeepAliveProvider(KeepAliveProvider.HEARTBEAT);
        // A server that is known only by the fingerprint of one key must go on showing it, so this order must stay.
        setKeyAlgorithms(List.of(
                KeyAlgorithms.EdDSA25519CertV01(),
                KeyAlgorithms.ECDSASHANistp256CertV01(),
                KeyAlgorithms.ECDSASHANistp384CertV01(),
                KeyAlgorithms.ECDSASHANistp521CertV01(),
                rsaCertificate(new SignatureRSA.FactoryRSASHA512()),
                rsaCertificate(new SignatureRSA.FactoryRSASHA256()),
                KeyAlgorithms.EdDSA25519(),
                KeyAlgorithms.ECDSASHANistp256(),
                KeyAlgorithms.ECDSASHANistp384(),
                KeyAlgorithms.ECDSASHANistp521(),
                KeyAlgorithms.RSASHA512(),
                KeyAlgorithms.RSASHA256()));
        // Only the key inside counts.
        setVerifyHostKeyCertificates(false);
        setKeyExchangeFactories(List.of(
                new Curve25519SHA256.Factory(),
                new Curve25519SHA256.FactoryLibSsh(),
                new ECDHNistP.Factory256(),
                new ECDHNistP.Factory384(),
                new ECDHNistP.Factory521(),
                DHGroups.Group16SHA512(),
                DHGroups.Group18SHA512(),
                DHGroups.Group14SHA256(),
                new LargeGroups(),
                new ExtInfoClientFactory()));
        setCipherFactories(List.of(
                GcmCiphers.AES128GCM(),
                GcmCiphers.AES256GCM(),
                BlockCiphers.AES128CTR(),
                BlockCiphers.AES192CTR(),
                BlockCiphers.AES256CTR()));
        setMACFactories(List.of(
                Macs.HMACSHA2256Etm(),
                Macs.HMACSHA2512Etm(),
                Macs.HMACSHA1Etm(),
                Macs.HMACSHA2256(),
                Macs.HMACSHA2512(),
                Macs.HMACSHA1()));
        setCompressionFactories(List.of(new NoneCompression.Factory()));
    }

    private static KeyAlgorithms.Factory rsaCertificate(Factory.Named<Signature> signature) {
        return new KeyAlgorithms.Factory(signature.getName() + "-cert-v01@openssh.com", signature, KeyType.RSA_CERT);
    }

    /** The exchange in which the server chooses the group. The library would take one of 1024 bits. */
    private static final class LargeGroups extends DHGexSHA256.Factory {
        @Override
        public KeyExchange create() {
            return new DHGexSHA256() {
                @Override
                public boolean next(Message message, SSHPacket packet)
                        throws GeneralSecurityException, TransportException {
                    boolean done = super.next(message, packet);
                    int bits = ((DH) dh).getP().bitLength();
                    if (bits < 2048) {
                        throw new TransportException(
                                WEAK_GROUP + " (" + bits + " bits). Ask its operator for one of 2048 or more");
                    }
                    return done;
                }
            };
        }
    }
}
