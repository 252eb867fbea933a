import java.nio.file.Path;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Scanner;
import java.util.jar.JarFile;

/** Sets properties that preinitialized classes have read, before it first uses those classes. The arguments are properties and their values. */
public class PropertyDependencies {
    public static void main(String[] args) throws Exception {
        System.out.println(String.format("%s", "early"));
        for (int i = 0; i < args.length; i += 2) System.setProperty(args[i], args[i + 1]);
        System.out.println(NumberFormat.getInstance().format(Double.NaN) + " " + DecimalFormatSymbols.getInstance().getCurrencySymbol());
        System.out.println(Locale.getAvailableLocales().length + " " + JarFile.runtimeVersion());
        Locale.setDefault(Locale.GERMANY);
        System.out.printf("%,.2f%n", new Scanner("1.234,5").nextDouble());
        System.out.println(DateTimeFormatter.RFC_1123_DATE_TIME.getLocale() + " " + LocalDate.of(2020, 3, 1).format(DateTimeFormatter.ofPattern("MMM")));
        System.out.println(NumberFormat.getInstance(Locale.US).format(1234.5) + " " + NumberFormat.getInstance(Locale.ROOT).format(Double.NaN));
        System.out.println(Path.of("a").toAbsolutePath() + " " + Object.class.getResourceAsStream("Object.class").readAllBytes().length);
    }
}
