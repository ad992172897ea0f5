package io.github.snowflakeid.web;

import org.springframework.boot.WebApplicationType;

/** Without its auto-configuration, Jackson 3 could not be the one that writes the tokens. */
class Jackson2Boot4IT extends WebContract {
  Jackson2Boot4IT() {
    super(
        WebApplicationType.SERVLET,
        "spring.http.converters.preferred-json-mapper=jackson2",
        "spring.autoconfigure.exclude="
            + "org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration");
  }
}
