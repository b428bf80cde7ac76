/** The test slice. It needs the test kit and Spring Boot Test, which only tests have. */
@NullMarked
package io.domainbus.spring.test;

import org.jspecify.annotations.NullMarked;
