import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32C;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Seals records of mixed sizes with AES in three modes, signs and armours them, and opens them again. */
public class Ciphers extends Harness {
    static final String[] MODES = {"AES/GCM/NoPadding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding"};
    static final String[] DIGESTS = {"MD5", "SHA-1", "SHA-256", "SHA-512"};

    final byte[] data = new byte[1 << 13];
    final Cipher[] ciphers = new Cipher[MODES.length];
    final MessageDigest[] digests = new MessageDigest[DIGESTS.length];
    final Mac mac = Mac.getInstance("HmacSHA256");
    final SecretKeySpec key;

    Ciphers() throws Exception {
        Rng rng = new Rng(1);
        for (int i = 0; i < data.length; i++) data[i] = (byte) rng.next(256);
        for (int i = 0; i < ciphers.length; i++) ciphers[i] = Cipher.getInstance(MODES[i]);
        for (int i = 0; i < digests.length; i++) digests[i] = MessageDigest.getInstance(DIGESTS[i]);
        key = new SecretKeySpec(data, 0, 32, "AES");
        mac.init(key);
    }

    @Override long step(int n) throws Exception {
        Rng rng = new Rng(n);
        int mode = n % MODES.length, size = rng.next(256 << rng.next(6));
        byte[] nonce = Arrays.copyOfRange(data, n % 1000, n % 1000 + 16);
        var parameters = mode == 0 ? new GCMParameterSpec(128, nonce, 0, 12) : new IvParameterSpec(nonce);
        Cipher cipher = ciphers[mode];
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        byte[] sealed = cipher.doFinal(data, 0, size), signature = mac.doFinal(sealed);
        String armoured = Base64.getEncoder().encodeToString(sealed);

        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        byte[] opened = cipher.doFinal(Base64.getDecoder().decode(armoured));
        CRC32C crc = new CRC32C();
        crc.update(opened);
        return crc.getValue() + Arrays.hashCode(signature) + Arrays.hashCode(digests[n % DIGESTS.length].digest(opened));
    }

    public static void main(String[] args) throws Exception { new Ciphers().measure(args, 10_000); }
}
