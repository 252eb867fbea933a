/** One call site that sees more and more receiver classes. */
public class Zoo {
    static int legsOf(Animal animal) {
        return animal.legs();
    }

    /** Counts the legs of the first few kinds of animal, many times over. */
    static long count(Animal[] animals, int kinds) {
        long sum = 0;
        for (int i = 0; i < 24_000; i++) {
            sum += legsOf(animals[i % kinds]);
        }
        return sum;
    }

    public static void main(String[] args) {
        // All are loaded from the start, so the class hierarchy is no help: only the profile is.
        Animal[] animals = {
            new Dog(), new Hen(), new Ant(), new Spider(), new Crab(), new Snail(),
            new Snake(), new Squid(), new Louse(), new Starfish(), new Shrimp(), new Centipede(),
        };

        System.out.println("Act 1, monomorphic: only dogs. One class check, and the method is inlined.");
        long sum = count(animals, 1);

        System.out.println("Act 2, polymorphic: hens fail that check. The new code tests for both.");
        sum += count(animals, 2);

        System.out.println("Act 3, megamorphic: twelve kinds. c2 stops speculating: a receiver that fails its tests gets a virtual call.");
        sum += count(animals, 12);

        System.out.println("legs = " + sum);
    }
}

abstract class Animal { abstract int legs(); }

class Dog extends Animal { int legs() { return 4; } }
class Hen extends Animal { int legs() { return 2; } }
class Ant extends Animal { int legs() { return 6; } }
class Spider extends Animal { int legs() { return 8; } }
class Crab extends Animal { int legs() { return 10; } }
class Snail extends Animal { int legs() { return 1; } }
class Snake extends Animal { int legs() { return 0; } }
class Squid extends Animal { int legs() { return 10; } }
class Louse extends Animal { int legs() { return 14; } }
class Starfish extends Animal { int legs() { return 5; } }
class Shrimp extends Animal { int legs() { return 20; } }
class Centipede extends Animal { int legs() { return 30; } }
