/** An interface call that needs no dispatch while one class alone implements the interface. */
public class Shapes {
    static int measure(Shape shape) {
        return shape.area();
    }

    static long measureOften(Shape a, Shape b) {
        long sum = 0;
        for (int i = 0; i < 10_000; i++) {
            sum += measure(a) + measure(b);
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println("Act 1: Square is the only Shape, so c2 inlines Square.area into measure.");
        Shape square = new Square(3);
        long sum = measureOften(square, square);

        System.out.println("Act 2: a Triangle is made. Nobody has measured it, but the code must go at once.");
        Shape triangle = new Triangle(4, 5);

        System.out.println("Act 3: both shapes are measured. The new code tests the class, and inlines both.");
        sum += measureOften(square, triangle);

        System.out.println("sum = " + sum);
    }
}

interface Shape {
    int area();
}

record Square(int side) implements Shape {
    public int area() {
        return side * side;
    }
}

record Triangle(int base, int height) implements Shape {
    public int area() {
        return base * height / 2;
    }
}
