// The parts of java.desktop that are plain Java: colors, geometry, and images in memory.
import java.awt.*;
import java.awt.image.BufferedImage;
import java.io.*;
import javax.imageio.ImageIO;

public class Images {
    public static void main(String[] args) throws Exception {
        System.setProperty("java.awt.headless", "true");
        System.out.println(Color.ORANGE.darker() + " " + new Rectangle(new Dimension(4, 4)).intersection(new Rectangle(2, 1, 9, 9)));
        var image = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB);
        image.setRGB(3, 4, Color.PINK.getRGB());
        var png = new ByteArrayOutputStream();
        System.out.println(ImageIO.write(image, "png", png));
        System.out.println(new Color(ImageIO.read(new ByteArrayInputStream(png.toByteArray())).getRGB(3, 4)));
    }
}
