/** Shades spheres with immutable vectors, which only escape analysis makes cheap. */
public class RayTracer extends Harness {
    record Vec(double x, double y, double z) {
        Vec plus(Vec v) { return new Vec(x + v.x, y + v.y, z + v.z); }
        Vec times(double k) { return new Vec(x * k, y * k, z * k); }
        Vec minus(Vec v) { return plus(v.times(-1)); }
        double dot(Vec v) { return x * v.x + y * v.y + z * v.z; }
        Vec unit() { return times(1 / Math.sqrt(dot(this))); }
    }
    record Sphere(Vec centre, double radius) {
        double distance(Vec from, Vec direction) {
            Vec toCentre = centre.minus(from);
            double along = toCentre.dot(direction), gap = along * along - toCentre.dot(toCentre) + radius * radius;
            return gap < 0 ? -1 : along - Math.sqrt(gap);
        }
    }

    final Sphere[] scene = new Sphere[12];

    RayTracer() {
        Rng rng = new Rng(45);
        for (int i = 0; i < scene.length; i++) scene[i] = new Sphere(new Vec(rng.next(9) - 4, rng.next(9) - 4, 6 + rng.next(6)), 1.2);
    }

    double trace(Vec from, Vec direction) {
        double light = 0;
        for (int bounce = 1; bounce <= 3; bounce++) {
            Sphere hit = null;
            double nearest = 1e9;
            for (Sphere sphere : scene) {
                double distance = sphere.distance(from, direction);
                if (distance > 1e-6 && distance < nearest) { nearest = distance; hit = sphere; }
            }
            if (hit == null) break;
            from = from.plus(direction.times(nearest));
            Vec normal = from.minus(hit.centre).unit();
            direction = direction.minus(normal.times(2 * direction.dot(normal)));
            light += Math.max(0, normal.y) / bounce;
        }
        return light;
    }

    @Override long step(int n) {
        double sum = 0;
        for (int y = -32; y < 32; y++) for (int x = -32; x < 32; x++) sum += trace(new Vec(0, n % 5 * 0.1, 0), new Vec(x / 64.0, y / 64.0, 1).unit());
        return Double.doubleToLongBits(sum);
    }

    public static void main(String[] args) throws Exception { new RayTracer().measure(args, 200); }
}
