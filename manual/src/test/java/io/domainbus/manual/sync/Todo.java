package io.domainbus.manual.sync;

record Todo(String title) {}
