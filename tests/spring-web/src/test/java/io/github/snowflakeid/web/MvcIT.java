package io.github.snowflakeid.web;

import org.springframework.boot.WebApplicationType;

class MvcIT extends WebContract {
  MvcIT() {
    super(WebApplicationType.SERVLET);
  }
}
