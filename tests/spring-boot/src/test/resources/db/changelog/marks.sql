--liquibase formatted sql

--changeset shop:marks
CREATE TABLE snowflakeid_marks (
  namespace TEXT NOT NULL,
  space TEXT NOT NULL,
  name TEXT NOT NULL,
  mark BIGINT NOT NULL,
  definition TEXT NOT NULL,
  format_version SMALLINT NOT NULL,
  PRIMARY KEY (namespace, space, name)
);
GRANT SELECT, INSERT, UPDATE ON snowflakeid_marks TO clerk;
