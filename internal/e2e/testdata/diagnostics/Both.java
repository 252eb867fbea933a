/** Fails in all the ways that the other programs do. */
public class Both {
    public static void main(String[] args) throws Exception {
        Cart.main(args);
        Guards.main(args);
    }
}
