public class Foo {
    protected int x;

    public Foo(int x) {
        this.x = x;
    }

    public int function() {
        return x + 1;
    }
}
