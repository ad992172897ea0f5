package io.github.snowflakeid.hibernate;

import io.github.snowflakeid.SnowflakeIdException;
import org.hibernate.Version;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/** Refuses a Hibernate against which the other classes here would not link. */
final class HibernateVersion {
  private HibernateVersion() {}

  /** The first service that Hibernate loads from this jar. It is public for the service loader. */
  public static final class Check implements Integrator {
    public Check() {
      String version = Version.getVersionString();
      if (!version.startsWith("6.6.") && !version.startsWith("7.")) {
        throw new SnowflakeIdException(
            "snowflakeid-hibernate needs Hibernate 6.6 or 7, but this is "
                + version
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
