package io.domainbus.todo.adapter.jdbc;

import io.domainbus.todo.application.Outage;

/** The switch as a row, since the origin that sends notifications need not be the one that a visitor talks to. */
public record JdbcOutage(Database database) implements Outage {
    @Override
    public boolean isOn() {
        return !database.query("SELECT id FROM todo_outage", row -> true).isEmpty();
    }

    @Override
    public void set(boolean on) {
        String sql = on ? "INSERT INTO todo_outage VALUES (1) ON CONFLICT DO NOTHING" : "DELETE FROM todo_outage";
        database.stores().useTransaction(tx -> Database.update(tx, sql));
    }
}
