package io.github.snowflakeid.javac;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;

/** Makes javac weave the classes that it writes. It needs no {@code -Xplugin} option. */
public final class WeavingPlugin implements Plugin {
  /** For the compiler. */
  public WeavingPlugin() {}

  @Override
  public String getName() {
    return "snowflakeid";
  }

  @Override
  public boolean autoStart() {
    return true;
  }

  @Override
  public void init(JavacTask task, String... arguments) {
    task.addTaskListener(new WeavingListener(task));
  }
}
