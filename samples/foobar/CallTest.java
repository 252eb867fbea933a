/** One virtual call, compiled three times as the VM learns more about who can receive it. */
public class CallTest {
    public static int call(Foo f) {
        return f.function();
    }

    static long callOnFoos() {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += call(new Foo(i % 100));
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println("Act 1: only Foo is loaded, so c2 inlines Foo.function into call with no check.");
        long sum = callOnFoos();

        System.out.println("Act 2: loading Bar makes that code wrong. Its successor checks for a Foo first.");
        new Bar(0);
        sum += callOnFoos();

        System.out.println("Act 3: a Bar fails that check, and the interpreter finishes the call.");
        sum += call(new Bar(40));

        System.out.println("sum = " + sum);
    }
}
