/** Not API: IDs in JSON, paths, queries, forms and API descriptions under Spring Boot. */
@NullMarked
package io.github.snowflakeid.boot.web;

import org.jspecify.annotations.NullMarked;
