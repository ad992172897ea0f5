module shop {
  requires io.github.snowflakeid;
  requires model;
}
