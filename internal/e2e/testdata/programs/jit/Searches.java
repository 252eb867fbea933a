// Searching, comparing and hashing in both of String's encodings, at every small size and offset.
import java.util.*;

public class Searches {
    static long search(String text, String pattern, int from) {
        return text.indexOf(pattern) + 101L * text.indexOf(pattern, from) + 10_007L * new StringBuilder(text).indexOf(pattern, from)
                + 7L * text.compareTo(pattern) + 13L * pattern.compareTo(text) + (text.equals(pattern) ? 1 : 0)
                + (pattern.isEmpty() ? 0 : 1009L * text.indexOf(pattern.charAt(0), from));
    }

    static long hashes(int size, Random random) {
        byte[] bytes = new byte[size];
        char[] chars = new char[size];
        short[] shorts = new short[size];
        int[] ints = new int[size];
        for (int i = 0; i < size; i++) bytes[i] = (byte) (shorts[i] = (short) (chars[i] = (char) (ints[i] = random.nextInt())));
        return Arrays.hashCode(bytes) + 3L * Arrays.hashCode(chars) + 5L * Arrays.hashCode(shorts) + 7L * Arrays.hashCode(ints)
                + 11L * new String(chars).hashCode() + 13L * new String(bytes, java.nio.charset.StandardCharsets.ISO_8859_1).hashCode();
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        // Few letters make many near misses; some differ in one byte only.
        for (String letters : List.of("ab", "a\0\u00e9", "aaabbb\u0161", "\u6100a\u6161\uffff\0")) {
            long found = 0, hashed = 0;
            for (int size = 0; size < 100; size++) {
                for (int offset = 0; offset <= size; offset++) {
                    char[] chars = new char[size];
                    for (int i = 0; i < size; i++) chars[i] = letters.charAt(random.nextInt(letters.length()));
                    String text = new String(chars), part = text.substring(offset, Math.min(size, offset + random.nextInt(12)));
                    for (String pattern : List.of(part, part + "a", text.substring(offset) + "\0", text.substring(0, offset), new String(chars)))
                        found = found * 31 + search(text, pattern, random.nextInt(size + 3) - 1);
                    hashed = hashed * 31 + hashes(size, random);
                }
            }
            System.out.println(found + " " + hashed);
        }
    }
}
