package io.github.snowflakeid.boot;

import io.github.snowflakeid.SnowflakeIdException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.NestedExceptionUtils;

/** Shows our message, which holds the way out, in place of a stack trace. */
final class StartupFailureAnalyzer extends AbstractFailureAnalyzer<SnowflakeIdException> {
  @Override
  protected FailureAnalysis analyze(Throwable failure, SnowflakeIdException cause) {
    String message = String.valueOf(cause.getMessage());
    Throwable root = NestedExceptionUtils.getMostSpecificCause(cause);
    return new FailureAnalysis(
        root instanceof SnowflakeIdException ? message : message + "\nThe cause is " + root,
        null,
        cause);
  }
}
