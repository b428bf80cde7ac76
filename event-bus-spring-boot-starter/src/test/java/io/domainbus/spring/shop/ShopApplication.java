package io.domainbus.spring.shop;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The manual's application. */
@SpringBootApplication
public class ShopApplication {}
