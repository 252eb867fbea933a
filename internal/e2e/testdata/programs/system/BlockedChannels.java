// A thread blocked in I/O lets the collector run, and is released by a close or an interrupt.
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.util.concurrent.*;

public class BlockedChannels {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static void release(String what, boolean byInterrupt, AutoCloseable channel, Callable<?> operation) throws Exception {
        var started = new CountDownLatch(1);
        var blocked = new Thread(() -> {
            try {
                started.countDown();
                while (true) operation.call();
            } catch (Exception e) {
                // Which kind of ClosedChannelException a close gives depends on timing.
                System.out.println(what + ": " + (e instanceof ClosedByInterruptException ? "interrupted" : e instanceof ClosedChannelException || e instanceof SocketException ? "closed" : e));
            }
        });
        blocked.start();
        started.await();
        Thread.sleep(20);
        System.gc();
        if (byInterrupt) blocked.interrupt(); else channel.close();
        blocked.join();
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer big = ByteBuffer.allocateDirect(1 << 20);
        for (boolean byInterrupt : new boolean[] {false, true}) {
            var server = ServerSocketChannel.open().bind(ANY_PORT);
            SocketChannel reader = SocketChannel.open(server.getLocalAddress()), first = server.accept();
            SocketChannel writer = SocketChannel.open(server.getLocalAddress()), second = server.accept();
            release("read", byInterrupt, reader, () -> reader.read(big.clear()));
            release("write", byInterrupt, writer, () -> writer.write(big.clear()));
            release("accept", byInterrupt, server, server::accept);
            var datagrams = DatagramChannel.open().bind(ANY_PORT);
            release("receive", byInterrupt, datagrams, () -> datagrams.receive(big.clear()));
            Pipe empty = Pipe.open(), full = Pipe.open();
            release("pipe read", byInterrupt, empty.source(), () -> empty.source().read(big.clear()));
            release("pipe write", byInterrupt, full.sink(), () -> full.sink().write(big.clear()));
            first.close();
            second.close();
        }
        var server = new ServerSocket(0, 1, ANY_PORT.getAddress());
        release("ServerSocket", false, server, server::accept);
    }
}
