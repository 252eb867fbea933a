import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Prints one line for each value that should differ from run to run. */
public class Seeds {
    public static void main(String[] args) {
        System.out.println(Set.of(IntStream.range(0, 1000).boxed().toArray()).iterator().next());
        System.out.println(new Random().nextLong());
        System.out.println(ThreadLocalRandom.current().nextLong());
        System.out.println(Math.random());
        System.out.println(new SplittableRandom().nextLong());
        System.out.println(UUID.randomUUID());
    }
}
