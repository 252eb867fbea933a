import java.io.BufferedReader;
import java.io.InputStreamReader;

/**
 * Runs the classes Rule0, Rule1 and so on, and prints a hash of each one's results on stderr. The argument is the
 * inputs. Each line of stdin says whether the next rule uses its second input, and after a semicolon describes it.
 */
public class Folding {
    interface Rule { long apply(long x, long y); }

    static int int_j, int_k;
    static long long_j, long_k;
    static final long[] NONZERO_INPUTS = new long[64];

    public static void main(String[] args) throws Exception {
        String[] words = args[0].split(" ");
        long[] inputs = new long[words.length];
        for (int i = 0; i < inputs.length; i++) inputs[i] = Long.parseLong(words[i]);
        for (int i = 0; i < NONZERO_INPUTS.length; i++) {
            long input = inputs[i % inputs.length];
            NONZERO_INPUTS[i] = (int) input == 0 ? input + i + 1 : input;
        }
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
        int index = 0;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            Rule rule = (Rule) Class.forName("Rule" + index++).getDeclaredConstructor().newInstance();
            int separator = line.indexOf(';');
            boolean usesY = Boolean.parseBoolean(line.substring(0, separator));
            // The first sweep gets the rule compiled, and the later ones run all inputs through that code.
            System.err.println(line.substring(separator + 1) + " = " + hashResults(rule, inputs, usesY ? inputs.length + 1 : 4));
        }
    }

    static long hashResults(Rule rule, long[] inputs, int sweepCount) {
        long hash = 0;
        for (int sweep = 0; sweep < sweepCount; sweep++) {
            for (long x : inputs) {
                long result;
                try {
                    result = rule.apply(x, inputs[sweep % inputs.length]);
                } catch (ArithmeticException overflowOrZeroDivisor) {
                    result = 1;
                }
                hash = (hash ^ hash >>> 29) * 0x9E3779B97F4A7C15L + result;
            }
        }
        return hash;
    }
}
