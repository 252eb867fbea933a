/** A loop whose machine code becomes wrong while the loop is running. */
public class Eviction {
    static Counter counter;

    static long run() {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            sum += counter.step();
            report(i);
        }
        return sum;
    }

    /** The lesson's flags keep this from being inlined, so run's code does not see the class load. */
    static void report(int i) {
        if (i == 100_000) {
            System.out.println("Act 2: halfway, a callee loads a subclass. The loop's frame is still on the stack.");
            counter = new DoubleCounter();
            System.out.println("Act 3: the callee returns, not to that code but to the interpreter, with i and sum intact.");
        }
    }

    public static void main(String[] args) {
        counter = new Counter(); // set by an initializer, the field would count as a constant
        System.out.println("Act 1: run is called only once, so c2 compiles its loop and enters it on the fly (%).");
        System.out.println("sum = " + run());
    }
}

class Counter {
    int step() {
        return 1;
    }
}

class DoubleCounter extends Counter {
    @Override
    int step() {
        return 2;
    }
}
