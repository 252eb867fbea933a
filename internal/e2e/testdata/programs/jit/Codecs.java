// Checksums, digests, ciphers and Base64, which run as hand-written machine code, at every small size and offset.
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class Codecs {
    static final int SIZES = 300, OFFSETS = 17;
    static final byte[] DATA = new byte[SIZES + OFFSETS + 32];

    interface Case { long run(int offset, int size) throws Exception; }

    static void sweep(String name, Case c) throws Exception {
        long sum = 0;
        for (int offset = 0; offset < OFFSETS; offset++)
            for (int size = 0; size < SIZES; size++) sum = sum * 31 + c.run(offset, size);
        System.out.println(name + " " + sum);
    }

    static long checksum(Checksum sum, int offset, int size) {
        sum.update(size * 5 - 700);
        sum.update(DATA, offset, size);
        return sum.getValue();
    }

    /** Feeds the cipher in two pieces. The hash covers the bytes around the output too. */
    static long crypt(Cipher cipher, int offset, int size) throws Exception {
        byte[] out = DATA.clone(), in = offset % 3 == 0 ? out : DATA;
        int first = size * (offset % 4) / 4, at = offset / 2;
        at += cipher.update(in, offset, first, out, at);
        cipher.doFinal(in, offset + first, size - first, out, at);
        return Arrays.hashCode(out);
    }

    static void mode(String name, int direction, int unit) throws Exception {
        Cipher cipher = Cipher.getInstance(name + "/NoPadding");
        String algorithm = name.substring(0, 3);
        sweep(name + " " + direction, (offset, size) -> {
            boolean aes = algorithm.equals("AES");
            if (!aes && size > 24) return 0;
            byte[] iv = Arrays.copyOfRange(DATA, size, size + (aes ? 16 : 8));
            if (aes) Arrays.fill(iv, Math.min(offset, 15), 15, (byte) -1); // so that a counter carries far
            cipher.init(direction, new SecretKeySpec(DATA, offset, aes ? 16 + offset / 6 * 8 : 8, algorithm),
                    name.endsWith("ECB") ? null : name.endsWith("GCM") ? new GCMParameterSpec(128, DATA, size, 12) : new IvParameterSpec(iv));
            return crypt(cipher, offset, size / unit * unit);
        });
    }

    static long base64(Base64.Encoder encoder, Base64.Decoder decoder, int offset, int size) {
        byte[] text = encoder.encode(Arrays.copyOfRange(DATA, offset, offset + size)), out = new byte[size + offset % 3];
        long sum = Arrays.hashCode(text) + decoder.decode(text, out) + 31L * Arrays.hashCode(out);
        if (size == 0) return sum;
        text[(size + 7) * offset % text.length] = (byte) (size + offset * 15);
        try {
            return sum + Arrays.hashCode(decoder.decode(text));
        } catch (IllegalArgumentException e) {
            return sum + e.getMessage().hashCode();
        }
    }

    public static void main(String[] args) throws Exception {
        new Random(1).nextBytes(DATA);
        for (Checksum sum : List.of(new CRC32(), new CRC32C()))
            sweep(sum.getClass().getSimpleName(), (offset, size) -> checksum(sum, offset, size));
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            sweep(name, (offset, size) -> {
                digest.update(DATA, offset, size);
                return Arrays.hashCode(digest.digest());
            });
        }
        for (int direction : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            mode("AES/ECB", direction, 16);
            mode("AES/CBC", direction, 16);
        }
        mode("AES/CTR", Cipher.ENCRYPT_MODE, 1);
        mode("AES/GCM", Cipher.ENCRYPT_MODE, 1);
        mode("DES/CBC", Cipher.ENCRYPT_MODE, 8);
        mode("DES/CTR", Cipher.ENCRYPT_MODE, 1);
        sweep("Base64", (offset, size) -> base64(Base64.getEncoder(), Base64.getDecoder(), offset, size));
        sweep("Base64 URL", (offset, size) -> base64(Base64.getUrlEncoder(), Base64.getUrlDecoder(), offset, size));
        sweep("Base64 MIME", (offset, size) -> base64(Base64.getMimeEncoder(), Base64.getMimeDecoder(), offset, size));
    }
}
