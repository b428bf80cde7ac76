-- Written by schema version 1 and dumped with pg_dump --inserts; the schema's name and session settings are left out,
-- and sequences are set with ALTER SEQUENCE.
CREATE TABLE domainbus_dead_letters (
    id bigint NOT NULL,
    subscription text NOT NULL,
    subscription_key text NOT NULL,
    aggregate_key text NOT NULL,
    event_id uuid NOT NULL,
    event_name text NOT NULL,
    aggregate_id text NOT NULL,
    aggregate_version bigint NOT NULL,
    occurred_at bigint NOT NULL,
    occurred_nanos integer NOT NULL,
    correlation_id text NOT NULL,
    causation_id text,
    triggered_by text,
    data bytea NOT NULL,
    attempted_at bigint NOT NULL,
    attempted_nanos integer NOT NULL,
    retry_count integer NOT NULL,
    error_handler text,
    error_event text,
    error_type text,
    error_message text,
    error_stack_trace text
);
ALTER TABLE domainbus_dead_letters ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME domainbus_dead_letters_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE domainbus_lease (
    name text NOT NULL,
    owner text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE domainbus_letter_locks (
    id bigint NOT NULL,
    subscription_key text NOT NULL,
    aggregate_key text NOT NULL,
    expires_at bigint NOT NULL
);
ALTER TABLE domainbus_letter_locks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME domainbus_letter_locks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE domainbus_outbox (
    id bigint NOT NULL,
    event_id uuid NOT NULL,
    event_name text NOT NULL,
    aggregate_id text NOT NULL,
    aggregate_version bigint NOT NULL,
    occurred_at bigint NOT NULL,
    occurred_nanos integer NOT NULL,
    correlation_id text NOT NULL,
    causation_id text,
    triggered_by text,
    data bytea NOT NULL
);
ALTER TABLE domainbus_outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME domainbus_outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE domainbus_processed (
    subscription_key text NOT NULL,
    event_id uuid NOT NULL,
    processed_at bigint NOT NULL
);
CREATE TABLE domainbus_requests (
    id bigint NOT NULL,
    asker text NOT NULL,
    subscription text NOT NULL,
    aggregate_id text NOT NULL,
    discard_event text,
    taker text,
    expires_at bigint NOT NULL,
    outcome text,
    error text
);
ALTER TABLE domainbus_requests ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME domainbus_requests_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE domainbus_schema_version (
    version integer NOT NULL
);
CREATE TABLE domainbus_sync_events (
    partition_id bigint NOT NULL,
    version bigint NOT NULL,
    event text NOT NULL
);
CREATE TABLE domainbus_sync_partitions (
    id bigint NOT NULL,
    name_key text NOT NULL,
    collection text NOT NULL,
    partition_name text,
    revision bigint NOT NULL,
    event_version bigint NOT NULL,
    size bigint NOT NULL,
    state text NOT NULL
);
ALTER TABLE domainbus_sync_partitions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME domainbus_sync_partitions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE domainbus_sync_rows (
    partition_id bigint NOT NULL,
    id_key text NOT NULL COLLATE pg_catalog."C",
    long_id text,
    update_key text NOT NULL,
    generation bigint NOT NULL,
    value text
);
INSERT INTO domainbus_dead_letters OVERRIDING SYSTEM VALUE VALUES (1, 'mail', 'mail', 'order-␛0000😀xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx6025819216ab55d7e587889a0561895e30ca364afd20470bb37b62104325c9af', '00000000-0000-0007-0000-000000000001', 'order.placed', 'order-␛0000😀xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx', 1, 1798797600, 123456789, 'request-1', 'cause-1', 'ann', '\x7b226974656d223a22746561706f74227d', 1798797600, 123456789, 0, 'mail', 'order.placed', 'java.io.IOException', 'down', 'at Mailer.send');
INSERT INTO domainbus_dead_letters OVERRIDING SYSTEM VALUE VALUES (2, 'mail', 'mail', 'order-␛0000😀xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx6025819216ab55d7e587889a0561895e30ca364afd20470bb37b62104325c9af', '00000000-0000-0007-0000-000000000002', 'order.paid', 'order-␛0000😀xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx', 2, 1798797600, 123456789, 'request-1', 'cause-1', NULL, '\x7b2263656e7473223a313235307d', 1798797600, 123456789, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO domainbus_lease VALUES ('relay', '', 0);
INSERT INTO domainbus_outbox OVERRIDING SYSTEM VALUE VALUES (1, '00000000-0000-0007-0000-000000000003', 'order.shipped', 'order-␛0000😀xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx', 3, 1798797600, 123456789, 'request-1', 'cause-1', NULL, '\x7b7d');
INSERT INTO domainbus_outbox OVERRIDING SYSTEM VALUE VALUES (2, '00000000-0000-0007-0000-000000000004', 'order.placed', 'order-2', 1, 1798797600, 123456789, 'request-1', 'cause-1', NULL, '\x7b226974656d223a22637570227d');
INSERT INTO domainbus_outbox OVERRIDING SYSTEM VALUE VALUES (3, '00000000-0000-0007-0000-000000000005', 'order.paid', 'order-2', 2, 1798797600, 123456789, 'request-1', 'cause-1', NULL, '\x7b2263656e7473223a3330307d');
INSERT INTO domainbus_processed VALUES ('mail', '00000000-0000-0007-0000-000000000004', 1798838051028);
INSERT INTO domainbus_schema_version VALUES (1);
INSERT INTO domainbus_sync_partitions OVERRIDING SYSTEM VALUE VALUES (1, 'products', 'products', NULL, 2, 1, 1, '{"strategy":"oldToNew","generation":1,"reloading":false,"sources":{"source":{"done":false,"token":null,"key":"L2","id":"p2"}}}');
INSERT INTO domainbus_sync_rows VALUES (1, 'p1', NULL, 'L1', 1, '{"name":"teapot"}');
INSERT INTO domainbus_sync_rows VALUES (1, 'p2', NULL, 'L2', 1, NULL);
ALTER SEQUENCE domainbus_dead_letters_id_seq RESTART WITH 3;
ALTER SEQUENCE domainbus_letter_locks_id_seq RESTART WITH 1;
ALTER SEQUENCE domainbus_outbox_id_seq RESTART WITH 4;
ALTER SEQUENCE domainbus_requests_id_seq RESTART WITH 1;
ALTER SEQUENCE domainbus_sync_partitions_id_seq RESTART WITH 2;
ALTER TABLE ONLY domainbus_dead_letters
    ADD CONSTRAINT domainbus_dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY domainbus_lease
    ADD CONSTRAINT domainbus_lease_pkey PRIMARY KEY (name);
ALTER TABLE ONLY domainbus_letter_locks
    ADD CONSTRAINT domainbus_letter_locks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY domainbus_outbox
    ADD CONSTRAINT domainbus_outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY domainbus_processed
    ADD CONSTRAINT domainbus_processed_pkey PRIMARY KEY (subscription_key, event_id);
ALTER TABLE ONLY domainbus_requests
    ADD CONSTRAINT domainbus_requests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY domainbus_schema_version
    ADD CONSTRAINT domainbus_schema_version_pkey PRIMARY KEY (version);
ALTER TABLE ONLY domainbus_sync_events
    ADD CONSTRAINT domainbus_sync_events_pkey PRIMARY KEY (partition_id, version);
ALTER TABLE ONLY domainbus_sync_partitions
    ADD CONSTRAINT domainbus_sync_partitions_name_key_key UNIQUE (name_key);
ALTER TABLE ONLY domainbus_sync_partitions
    ADD CONSTRAINT domainbus_sync_partitions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY domainbus_sync_rows
    ADD CONSTRAINT domainbus_sync_rows_pkey PRIMARY KEY (partition_id, id_key);
CREATE INDEX domainbus_dead_letters_age ON domainbus_dead_letters USING btree (subscription_key, id);
CREATE INDEX domainbus_dead_letters_aggregate ON domainbus_dead_letters USING btree (subscription_key, aggregate_key, id);
CREATE UNIQUE INDEX domainbus_dead_letters_event ON domainbus_dead_letters USING btree (subscription_key, event_id);
CREATE UNIQUE INDEX domainbus_letter_locks_aggregate ON domainbus_letter_locks USING btree (subscription_key, aggregate_key);
CREATE INDEX domainbus_letter_locks_expiry ON domainbus_letter_locks USING btree (expires_at);
CREATE INDEX domainbus_processed_age ON domainbus_processed USING btree (processed_at);
