/** What an application may inject or declare beside the bus. The folders below wire it into Spring Boot. */
@NullMarked
package io.domainbus.spring;

import org.jspecify.annotations.NullMarked;
