// flags: --add-modules=jdk.incubator.vector
// Checks that a transcendental vector operation works, which on JDK 25 asks the VM for the processor's features.
public class VectorMathFallback {
    public static void main(String[] args) throws ReflectiveOperationException {
        // Reflection keeps the incubating module out of javac's flags.
        String prefix = "jdk.incubator.vector.";
        Class<?> type = Class.forName(prefix + "DoubleVector");
        Object zero = type.getMethod("zero", Class.forName(prefix + "VectorSpecies")).invoke(null, type.getField("SPECIES_128").get(null));
        Object cosine = Class.forName(prefix + "VectorOperators").getField("COS").get(null);
        System.out.println(type.getMethod("lanewise", Class.forName(prefix + "VectorOperators$Unary")).invoke(zero, cosine));
    }
}
