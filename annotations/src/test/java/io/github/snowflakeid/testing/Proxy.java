package io.github.snowflakeid.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Stands between a client and a server on loopback, and fails as networks do. */
public final class Proxy implements AutoCloseable {
  private final ServerSocket listener;
  private final int serverPort;
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private final AtomicReference<String> doomedRequest = new AtomicReference<>();
  private final AtomicInteger lostReplies = new AtomicInteger();
  private final AtomicInteger roundTrips = new AtomicInteger();
  private volatile boolean hanging;

  public Proxy(int serverPort) {
    this.serverPort = serverPort;
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    background(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** While hanging, it accepts connections and swallows all that either side sends. */
  public void hang(boolean hang) {
    hanging = hang;
  }

  /** Passes on the next request that holds this text, and hangs up when the server answers. */
  public void loseReplyTo(String text) {
    doomedRequest.set(text);
  }

  public int lostReplies() {
    return lostReplies.get();
  }

  /** How often the server has answered a client that had spoken since the last answer. */
  public int roundTrips() {
    return roundTrips.get();
  }

  public int connections() {
    return clients.size();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket client : clients) {
      client.close();
    }
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      clients.add(client);
      background(() -> serve(client));
    }
  }

  private void serve(Socket client) throws IOException {
    AtomicBoolean asked = new AtomicBoolean();
    AtomicBoolean doomed = new AtomicBoolean();
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      background(
          () ->
              pump(
                  server,
                  client,
                  reply -> {
                    roundTrips.addAndGet(asked.getAndSet(false) ? 1 : 0);
                    if (doomed.get()) {
                      lostReplies.incrementAndGet();
                      throw new IOException("The reply is lost.");
                    }
                  }));
      pump(
          client,
          server,
          request -> {
            asked.set(true);
            String text = doomedRequest.get();
            if (text != null && request.contains(text) && doomedRequest.compareAndSet(text, null)) {
              doomed.set(true);
            }
          });
    } finally {
      clients.remove(client);
    }
  }

  private void pump(Socket from, Socket to, Watcher watcher) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        if (!hanging) {
          watcher.see(new String(buffer, 0, count, ISO_8859_1));
          to.getOutputStream().write(buffer, 0, count);
        }
      }
    }
  }

  private static void background(Job job) {
    Thread thread =
        new Thread(
            () -> {
              try {
                job.run();
              } catch (IOException closed) {
                // Every job ends when one of its sockets closes.
              }
            },
            "proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private interface Job {
    void run() throws IOException;
  }

  private interface Watcher {
    void see(String bytes) throws IOException;
  }
}
