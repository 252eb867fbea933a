public class Bar extends Foo {
    public Bar(int x) {
        super(x);
    }

    @Override
    public int function() {
        return x + 2;
    }
}
