package io.github.snowflakeid.mongodb;

import com.mongodb.spi.dns.DnsClient;
import com.mongodb.spi.dns.DnsClientProvider;
import com.mongodb.spi.dns.InetAddressResolver;
import com.mongodb.spi.dns.InetAddressResolverProvider;
import java.net.InetAddress;
import java.util.List;

/** The driver's DNS in these tests, in which {@code pPORT.ids.test} stands for a loopback port. */
public final class LoopbackDns {
  private LoopbackDns() {}

  public static final class Records implements DnsClientProvider {
    @Override
    public DnsClient create() {
      return (name, type) ->
          type.equals("SRV")
              ? List.of("0 0 " + name.replaceAll("\\D", "") + " member.ids.test.")
              : List.of("replicaSet=ids");
    }
  }

  public static final class Addresses implements InetAddressResolverProvider {
    @Override
    public InetAddressResolver create() {
      return host -> List.of(InetAddress.getLoopbackAddress());
    }
  }
}
