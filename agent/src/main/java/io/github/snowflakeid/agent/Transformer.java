package io.github.snowflakeid.agent;

import io.github.snowflakeid.agent.weaver.AnnotationPrefilter;
import io.github.snowflakeid.agent.weaver.Refusal;
import io.github.snowflakeid.agent.weaver.Weaver;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Weaves classes as the JVM loads them, and remembers the outcome for {@code SnowflakeIds.verify}.
 *
 * <p>Like the weaver, it runs while classes load, and so uses no lambda.
 */
final class Transformer implements ClassFileTransformer {
  private static final String WOVEN = "";

  /** By loader and class name. It holds only text, so it keeps no loader alive. */
  private static final Map<@Nullable ClassLoader, Map<String, String>> OUTCOMES =
      new WeakHashMap<>();

  private static boolean installed;

  private Transformer() {}

  static synchronized void install(Instrumentation instrumentation) {
    if (!installed) {
      // Loads the prefilter now: a transformer cannot be asked about a class that it needs itself.
      AnnotationPrefilter.mentionsAnnotation(new byte[0]);
      // Retransforming agents run last, so JaCoCo sees the bytes that its report is matched to.
      instrumentation.addTransformer(new Transformer(), true);
      installed = true;
    }
  }

  static synchronized boolean isInstalled() {
    return installed;
  }

  /**
   * Returns "" for a woven class, the reason for a refused one, and null for one never seen. The
   * core calls this by reflection, so its name and signature are fixed.
   */
  static @Nullable String outcome(Class<?> type) {
    synchronized (OUTCOMES) {
      return OUTCOMES.getOrDefault(type.getClassLoader(), Map.of()).get(type.getName());
    }
  }

  static void refused(@Nullable ClassLoader loader, String name, String reason) {
    remember(loader, name, reason);
    StandardError.print(reason);
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] file) {
    boolean ofJdk = loader == null && module.isNamed();
    if (ofJdk || !AnnotationPrefilter.mentionsAnnotation(file)) {
      return null;
    }
    try {
      return weave(loader, new Weaver(file));
    } catch (RuntimeException | Error e) {
      // The JVM would swallow the exception and load the class unwoven. A cut-off file stops it.
      String name = String.valueOf(internalName).replace('/', '.');
      refused(
          loader,
          name,
          name
              + " uses @SnowflakeId, but the agent cannot read its class file ("
              + e
              + "). Use a newer snowflakeid-agent, or compile for an older Java.");
      return new byte[1];
    }
  }

  private static byte @Nullable [] weave(@Nullable ClassLoader loader, Weaver weaver) {
    try {
      byte[] woven = weaver.weave();
      remember(loader, weaver.className(), WOVEN);
      return woven;
    } catch (Refusal refusal) {
      refused(loader, weaver.className(), refusal.getMessage());
      return weaver.failing(refusal.getMessage());
    }
  }

  private static void remember(@Nullable ClassLoader loader, String name, String outcome) {
    synchronized (OUTCOMES) {
      Map<String, String> ofLoader = OUTCOMES.getOrDefault(loader, new HashMap<>());
      ofLoader.put(name, outcome);
      OUTCOMES.put(loader, ofLoader);
    }
  }
}
