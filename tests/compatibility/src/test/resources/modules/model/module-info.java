module model {
  requires io.github.snowflakeid;

  exports model;
}
