package io.github.snowflakeid.compatibility;

import java.io.File;
import java.lang.ref.WeakReference;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Tomcat with the folder {@code app} deployed twice. A line of input undeploys the first. */
public final class Container {
  private Container() {}

  public static void main(String[] args) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    Connector connector = tomcat.getConnector();
    connector.setProperty("address", "127.0.0.1");
    for (String path : new String[] {"/a", "/b"}) {
      Context context = tomcat.addContext(path, new File("app").getAbsolutePath());
      Tomcat.addServlet(context, "orders", Container.class.getPackageName() + ".OrderServlet");
      context.addServletMapping("/", "orders");
    }
    tomcat.start();
    System.out.println(connector.getLocalPort());
    System.in.read();
    WeakReference<ClassLoader> loader = undeploy(tomcat);
    for (int i = 0; i < 200 && loader.get() != null; i++) {
      System.gc();
      Thread.sleep(100);
    }
    System.out.println(loader.get() == null ? "collected" : "leaked");
    tomcat.getServer().await();
  }

  private static WeakReference<ClassLoader> undeploy(Tomcat tomcat) {
    Context context = (Context) tomcat.getHost().findChild("/a");
    WeakReference<ClassLoader> loader = new WeakReference<>(context.getLoader().getClassLoader());
    tomcat.getHost().removeChild(context);
    return loader;
  }
}
