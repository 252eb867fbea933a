// Streams, datagrams, selectors and asynchronous channels, all on the loopback interface.
import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import jdk.net.ExtendedSocketOptions;

public class Sockets {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

    public static void main(String[] args) throws Exception {
        NetworkInterface link = NetworkInterface.getByInetAddress(LOOPBACK);
        System.out.println(link + " " + link.isLoopback() + " " + link.getMTU() + " " + link.getInterfaceAddresses());
        System.out.println(InetAddress.getByName("localhost") + " " + InetAddress.getByName("127.0.0.1").getHostName());
        streams();
        datagrams();
        selector();
        unixDomain();
        asynchronous();
    }

    static void streams() throws Exception {
        try (var server = new ServerSocket(0, 5, LOOPBACK); var client = new Socket(LOOPBACK, server.getLocalPort()); var peer = server.accept()) {
            System.out.println(peer.getInetAddress() + " " + (peer.getPort() == client.getLocalPort()));
            client.setSoLinger(true, 3);
            client.setSendBufferSize(32768);
            client.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 77);
            System.out.println(client.getSoLinger() + " " + client.getSendBufferSize() + " " + client.getOption(ExtendedSocketOptions.TCP_KEEPIDLE));
            new Thread(() -> {
                try {
                    client.getOutputStream().write(new byte[3_000_000]);
                    client.shutdownOutput();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }).start();
            System.out.println(peer.getInputStream().transferTo(OutputStream.nullOutputStream()));
            client.setSoTimeout(10);
            fails(() -> client.getInputStream().read());
            fails(() -> new ServerSocket(server.getLocalPort(), 5, LOOPBACK));
        }
        try (var deaf = SocketChannel.open().bind(ANY_PORT)) {
            fails(() -> SocketChannel.open(deaf.getLocalAddress()));
        }
    }

    static void datagrams() throws Exception {
        try (var a = new DatagramSocket(ANY_PORT); var b = DatagramChannel.open().bind(ANY_PORT)) {
            a.send(new DatagramPacket(new byte[7], 7, b.getLocalAddress()));
            System.out.println(b.receive(ByteBuffer.allocate(10)).equals(a.getLocalSocketAddress()));
            b.connect(a.getLocalSocketAddress()).write(ByteBuffer.allocate(3));
            var packet = new DatagramPacket(new byte[10], 10);
            a.receive(packet);
            System.out.println(packet.getLength() + " " + b.disconnect().isConnected());
        }
    }

    static void selector() throws Exception {
        try (var selector = Selector.open(); var server = ServerSocketChannel.open().bind(ANY_PORT); var client = SocketChannel.open()) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            System.out.println(selector.select(5) + " " + selector.wakeup().select() + " " + server.accept());
            client.configureBlocking(false);
            client.connect(server.getLocalAddress());
            System.out.println(selector.select() + " " + client.finishConnect() + " " + client.read(ByteBuffer.allocate(1)));
        }
    }

    static void unixDomain() throws Exception {
        var address = UnixDomainSocketAddress.of("socket");
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address); var client = SocketChannel.open(address); var peer = server.accept()) {
            client.write(ByteBuffer.allocate(4));
            System.out.println(peer.read(ByteBuffer.allocate(9)) + " [" + peer.getLocalAddress() + "] [" + peer.getRemoteAddress() + "]");
            System.out.println(peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user());
        }
        Files.delete(address.getPath());
    }

    static void asynchronous() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT); var client = AsynchronousSocketChannel.open()) {
            client.connect(server.getLocalAddress()).get();
            var reading = server.accept().get().read(ByteBuffer.allocate(9));
            System.out.println(client.write(ByteBuffer.allocate(5)).get() + " " + reading.get());
        }
    }

    static void fails(java.util.concurrent.Callable<?> action) {
        try {
            System.out.println("succeeded: " + action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }
}
