package io.github.snowflakeid.web;

import org.springframework.boot.WebApplicationType;

class WebFluxIT extends WebContract {
  WebFluxIT() {
    super(WebApplicationType.REACTIVE);
  }
}
