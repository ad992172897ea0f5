package io.github.snowflakeid.hibernate;

import io.github.snowflakeid.SnowflakeIdException;
import java.util.Arrays;
import org.hibernate.Version;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.SimpleValue;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/**
 * Tells versions of Hibernate apart by their members. Most take their version number from the jar's
 * manifest, which in an application's shaded jar is not theirs.
 */
final class HibernateVersion {
  private HibernateVersion() {}

  static boolean isBefore7() {
    return hasMethod(SimpleValue.class, "getIdentifierGeneratorStrategy");
  }

  private static boolean isSupported() {
    boolean since66 = hasMethod(Component.class, "isPolymorphic");
    boolean before8 = Version.class.getResource("jpa/event/spi/Callback.class") != null;
    return since66 && before8;
  }

  private static boolean hasMethod(Class<?> type, String name) {
    return Arrays.stream(type.getMethods()).anyMatch(method -> method.getName().equals(name));
  }

  /**
   * Refuses a Hibernate against which the other classes here would not link. It is the first
   * service that Hibernate loads from this jar, and is public for the service loader.
   */
  public static final class Check implements Integrator {
    public Check() {
      if (!isSupported()) {
        throw new SnowflakeIdException(
            "snowflakeid-hibernate needs Hibernate 6.6 or 7, but this is "
                + Version.getVersionString()
                + ". Change Hibernate's version, or exclude snowflakeid-hibernate and assign IDs"
                + " before the insert.");
      }
    }

    @Override
    public void integrate(
        Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {}

    @Override
    public void disintegrate(
        SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {}
  }
}
