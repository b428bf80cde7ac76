package io.domainbus.todo.application;

/** What belongs to the list as a whole. */
public record Settings(String listTitle) {}
