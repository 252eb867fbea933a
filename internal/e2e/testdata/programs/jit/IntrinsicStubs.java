// The library methods that run as hand-written machine code, at every small size.
import static java.nio.charset.StandardCharsets.*;

import java.math.BigInteger;
import java.util.*;

public class IntrinsicStubs {
    public static void main(String[] args) {
        Random random = new Random(1);
        long text = 0, numbers = 0;
        for (int round = 0; round < 20_000; round++) {
            char[] chars = new char[round % 70];
            for (int i = 0; i < chars.length; i++) chars[i] = (char) ('a' + random.nextInt(20));
            if (chars.length > 0 && round % 3 == 0) chars[random.nextInt(chars.length)] = (char) (1 << random.nextInt(16));
            String s = new String(chars), t = s.substring(0, s.length() / 2) + "é";
            text = text * 31 + s.hashCode() + s.indexOf('c', round % 5) + s.indexOf('\u0100') + s.compareTo(t) + t.compareTo(t + s)
                    + Arrays.hashCode(s.toCharArray()) + Arrays.hashCode(s.getBytes(UTF_8)) + (s + '\u20ac').hashCode()
                    + new String(t.getBytes(UTF_8), UTF_8).length() + (s.equals(new String(chars)) ? 1 : 0) + (s.equals(t) ? 2 : 0)
                    + US_ASCII.encode(java.nio.CharBuffer.wrap(chars)).hashCode() + Arrays.mismatch(chars, t.toCharArray());
            BigInteger x = new BigInteger(1 + round % 900, random), y = new BigInteger(1 + round % 333, random).setBit(0);
            if (round % 7 == 0) x = BigInteger.ONE.shiftLeft(round % 900).subtract(BigInteger.ONE);
            numbers = numbers * 31 + x.multiply(y).hashCode() + x.multiply(x).hashCode();
            double d = Math.scalb(random.nextDouble() - 0.5, round % 90 - 10);
            for (double r : new double[] {StrictMath.sin(d), StrictMath.cos(d), StrictMath.tan(d), StrictMath.asin(d), StrictMath.acos(d), StrictMath.atan(d),
                    StrictMath.log(d), StrictMath.log10(d), StrictMath.log1p(d), StrictMath.exp(d), StrictMath.expm1(d), StrictMath.sinh(d),
                    StrictMath.cosh(d), StrictMath.tanh(d), StrictMath.atan2(d, 3), StrictMath.pow(1.5, d), StrictMath.pow(d, 2)}) numbers = numbers * 3 + Double.hashCode(r);
            if (round % 8 == 0) numbers += y.modPow(BigInteger.valueOf(round), x.setBit(0)).hashCode();
        }
        System.out.println(text + " " + numbers);
    }
}
