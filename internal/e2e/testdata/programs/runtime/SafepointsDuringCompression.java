// Checks that the world can be stopped several times during one long call of Deflater.deflate.
import java.util.Random;
import java.util.zip.Deflater;

public class SafepointsDuringCompression {
    static final int INPUT_SIZE = 4 << 20, EXPECTED_DUMP_COUNT = 4, MAX_CALL_COUNT = 100;
    static volatile int callIndex;
    static volatile boolean isObserved;

    static void compressUntilObserved() {
        byte[] input = new byte[INPUT_SIZE], output = new byte[2 * INPUT_SIZE];
        Random random = new Random(1);
        for (int i = 0; i < INPUT_SIZE; i++) input[i] = (byte) random.nextInt(16);
        for (; !isObserved && callIndex < MAX_CALL_COUNT; callIndex++) {
            Deflater deflater = new Deflater();
            deflater.setInput(input);
            deflater.finish();
            deflater.deflate(output);
            deflater.end();
        }
    }

    public static void main(String[] args) throws Exception {
        Thread compressor = new Thread(SafepointsDuringCompression::compressUntilObserved);
        compressor.start();
        int lastIndex = -1, dumpCount = 0;
        while (compressor.isAlive() && !isObserved) {
            int index = callIndex;
            StackTraceElement[] frames = compressor.getStackTrace();
            if (frames.length > 0 && frames[0].getMethodName().equals("deflateBytesBytes") && index == callIndex) {
                dumpCount = index == lastIndex ? dumpCount + 1 : 1;
                lastIndex = index;
                isObserved = dumpCount == EXPECTED_DUMP_COUNT;
            }
            Thread.sleep(1);
        }
        System.out.println(EXPECTED_DUMP_COUNT + " stack traces within one call: " + isObserved);
    }
}
