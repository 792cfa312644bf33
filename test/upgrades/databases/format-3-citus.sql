SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.daybit_audit (
    id bigint NOT NULL,
    at_ms bigint NOT NULL,
    actor text,
    actor_hash integer,
    action text NOT NULL COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    slot integer,
    into_slot integer
);
ALTER TABLE public.daybit_audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.daybit_audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.daybit_bitmaps (
    source integer NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    day integer NOT NULL,
    shard integer NOT NULL,
    version bigint NOT NULL,
    recent bytea,
    bits bytea
);
CREATE TABLE public.daybit_boards (
    source integer NOT NULL,
    board text NOT NULL COLLATE pg_catalog."C",
    valid_until integer NOT NULL,
    valid_from integer NOT NULL,
    zone text NOT NULL COLLATE pg_catalog."C",
    counts bytea NOT NULL,
    leaders bytea
);
CREATE TABLE public.daybit_books (
    source integer NOT NULL,
    day integer NOT NULL,
    asset text NOT NULL COLLATE pg_catalog."C",
    movement text NOT NULL COLLATE pg_catalog."C",
    rule_id text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL
);
CREATE TABLE public.daybit_members (
    source integer NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    slot integer NOT NULL,
    month integer NOT NULL,
    bit_log integer NOT NULL,
    made_up integer NOT NULL,
    frozen integer NOT NULL,
    excused_mask integer NOT NULL,
    state bytea NOT NULL,
    checksum integer,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_months (
    source integer NOT NULL,
    slot integer NOT NULL,
    month integer NOT NULL,
    bit_log integer NOT NULL,
    made_up integer NOT NULL,
    frozen integer NOT NULL,
    excused integer NOT NULL,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_names (
    id integer NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    wallet integer
);
CREATE TABLE public.daybit_users (
    user_id text NOT NULL COLLATE pg_catalog."C",
    slot integer NOT NULL,
    flags integer,
    partition_key integer NOT NULL
);
CREATE VIEW public.daybit_calendar AS
 SELECT n.name AS source,
    c.user_id,
    c.month,
    c.bit_log,
    c.made_up,
    c.frozen,
    c.excused
   FROM (( SELECT m.source,
            u.user_id,
            m.month,
            m.bit_log,
            m.made_up,
            m.frozen,
            m.excused
           FROM (public.daybit_months m
             JOIN public.daybit_users u USING (partition_key, slot))
        UNION ALL
         SELECT daybit_members.source,
            daybit_members.user_id,
            daybit_members.month,
            daybit_members.bit_log,
            daybit_members.made_up,
            daybit_members.frozen,
            daybit_members.excused_mask
           FROM public.daybit_members
          WHERE (daybit_members.month > 0)) c
     JOIN public.daybit_names n ON ((n.id = c.source)));
CREATE TABLE public.daybit_carried (
    source integer NOT NULL,
    slot integer NOT NULL,
    at_ms bigint NOT NULL,
    sums text,
    opened text NOT NULL,
    summary text NOT NULL,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_clock_changes (
    source integer NOT NULL,
    number integer NOT NULL,
    at_ms bigint NOT NULL,
    old_zone text NOT NULL COLLATE pg_catalog."C",
    old_day_start_ms integer NOT NULL,
    new_zone text NOT NULL COLLATE pg_catalog."C",
    new_day_start_ms integer NOT NULL
);
CREATE TABLE public.daybit_counters (
    name text NOT NULL COLLATE pg_catalog."C",
    value bigint NOT NULL
);
CREATE TABLE public.daybit_deliveries (
    subscriber text NOT NULL COLLATE pg_catalog."C",
    entry_id text NOT NULL COLLATE pg_catalog."C",
    slot integer NOT NULL,
    due_ms bigint NOT NULL,
    attempts integer NOT NULL,
    last_error text,
    body text NOT NULL,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_expiries (
    source integer NOT NULL,
    last_day integer NOT NULL,
    slot integer NOT NULL,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_keys (
    id text NOT NULL COLLATE pg_catalog."C",
    hash text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    label text NOT NULL,
    created_ms bigint NOT NULL,
    revoked_ms bigint,
    programs text,
    expires_ms bigint
);
CREATE TABLE public.daybit_ledger (
    source integer NOT NULL,
    filed_day integer NOT NULL,
    slot integer NOT NULL,
    version bigint NOT NULL,
    previous_day integer,
    at_ms bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    day integer,
    changes text NOT NULL,
    note text,
    written_ms bigint,
    rules_version integer,
    details text,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_ledger_packs (
    source integer NOT NULL,
    month integer NOT NULL,
    last_slot integer NOT NULL,
    last_version bigint NOT NULL,
    first_slot integer NOT NULL,
    first_version bigint NOT NULL,
    days integer NOT NULL,
    slots bytea NOT NULL,
    entries bytea NOT NULL,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_migrations (
    version integer NOT NULL
);
COMMENT ON TABLE public.daybit_migrations IS 'Daybit uses these tables only for a URL that leads to their schema.';
CREATE TABLE public.daybit_outbox (
    id bigint NOT NULL,
    bytes integer NOT NULL,
    effects bytea NOT NULL
);
ALTER TABLE public.daybit_outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.daybit_outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.daybit_partition_outbox (
    id bigint NOT NULL,
    transaction_id text NOT NULL COLLATE pg_catalog."C",
    bytes integer NOT NULL,
    effects bytea NOT NULL,
    partition_key integer NOT NULL
);
ALTER TABLE ONLY public.daybit_partition_outbox ALTER COLUMN effects SET STORAGE EXTERNAL;
CREATE TABLE public.daybit_partitions (
    number integer NOT NULL,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_presence (
    room text NOT NULL COLLATE pg_catalog."C",
    minute integer NOT NULL,
    users integer NOT NULL
);
CREATE TABLE public.daybit_programs (
    source integer NOT NULL,
    version integer NOT NULL,
    rules text NOT NULL,
    saved_ms bigint NOT NULL,
    actor text,
    history text
);
CREATE TABLE public.daybit_receipts (
    slot integer NOT NULL,
    source integer NOT NULL,
    key_hash text NOT NULL COLLATE pg_catalog."C",
    expires_ms bigint NOT NULL,
    receipt bytea NOT NULL,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_revocations (
    number bigint NOT NULL,
    user_hash text NOT NULL COLLATE pg_catalog."C",
    revoked_ms bigint NOT NULL,
    until_ms bigint NOT NULL
);
CREATE TABLE public.daybit_settings (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL
);
CREATE TABLE public.daybit_stock (
    source integer NOT NULL,
    day integer NOT NULL,
    pool text NOT NULL COLLATE pg_catalog."C",
    prize text NOT NULL COLLATE pg_catalog."C",
    won bigint NOT NULL
);
CREATE TABLE public.daybit_streak_ends (
    source integer NOT NULL,
    slot integer NOT NULL,
    since_day integer NOT NULL,
    due_ms bigint NOT NULL,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_subscribers (
    name text NOT NULL COLLATE pg_catalog."C",
    url text,
    secret text,
    types text,
    old_secret text,
    old_secret_until_ms bigint,
    disabled_ms bigint
);
CREATE TABLE public.daybit_tags (
    slot integer NOT NULL,
    tag integer NOT NULL,
    partition_key integer NOT NULL
);
CREATE TABLE public.daybit_tasks (
    kind text NOT NULL COLLATE pg_catalog."C",
    source integer NOT NULL,
    config bigint NOT NULL,
    next_slot integer
);
CREATE TABLE public.daybit_unions (
    source integer NOT NULL,
    first_day integer NOT NULL,
    shard integer NOT NULL,
    version bigint NOT NULL,
    checksum bigint NOT NULL,
    bits bytea NOT NULL
);
ALTER TABLE ONLY public.daybit_audit
    ADD CONSTRAINT daybit_audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.daybit_bitmaps
    ADD CONSTRAINT daybit_bitmaps_pkey PRIMARY KEY (source, kind, day, shard);
ALTER TABLE ONLY public.daybit_boards
    ADD CONSTRAINT daybit_boards_pkey PRIMARY KEY (source, board, valid_until, valid_from, zone);
ALTER TABLE ONLY public.daybit_books
    ADD CONSTRAINT daybit_books_pkey PRIMARY KEY (source, day, asset, movement, rule_id);
ALTER TABLE ONLY public.daybit_carried
    ADD CONSTRAINT daybit_carried_pkey PRIMARY KEY (source, slot, partition_key);
ALTER TABLE ONLY public.daybit_clock_changes
    ADD CONSTRAINT daybit_clock_changes_pkey PRIMARY KEY (source, number);
ALTER TABLE ONLY public.daybit_counters
    ADD CONSTRAINT daybit_counters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.daybit_deliveries
    ADD CONSTRAINT daybit_deliveries_pkey PRIMARY KEY (subscriber, entry_id, partition_key);
ALTER TABLE ONLY public.daybit_expiries
    ADD CONSTRAINT daybit_expiries_pkey PRIMARY KEY (source, last_day, slot, partition_key);
ALTER TABLE ONLY public.daybit_keys
    ADD CONSTRAINT daybit_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.daybit_ledger_packs
    ADD CONSTRAINT daybit_ledger_packs_pkey PRIMARY KEY (source, month, last_slot, last_version, partition_key);
ALTER TABLE ONLY public.daybit_ledger
    ADD CONSTRAINT daybit_ledger_pkey PRIMARY KEY (source, filed_day, slot, version, partition_key);
ALTER TABLE ONLY public.daybit_members
    ADD CONSTRAINT daybit_members_pkey PRIMARY KEY (source, user_id, partition_key);
ALTER TABLE ONLY public.daybit_migrations
    ADD CONSTRAINT daybit_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.daybit_months
    ADD CONSTRAINT daybit_months_pkey PRIMARY KEY (source, slot, month, partition_key);
ALTER TABLE ONLY public.daybit_names
    ADD CONSTRAINT daybit_names_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.daybit_outbox
    ADD CONSTRAINT daybit_outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.daybit_partition_outbox
    ADD CONSTRAINT daybit_partition_outbox_pkey PRIMARY KEY (id, transaction_id, partition_key);
ALTER TABLE ONLY public.daybit_partitions
    ADD CONSTRAINT daybit_partitions_pkey PRIMARY KEY (number, partition_key);
ALTER TABLE ONLY public.daybit_presence
    ADD CONSTRAINT daybit_presence_pkey PRIMARY KEY (room, minute);
ALTER TABLE ONLY public.daybit_programs
    ADD CONSTRAINT daybit_programs_pkey PRIMARY KEY (source, version);
ALTER TABLE ONLY public.daybit_receipts
    ADD CONSTRAINT daybit_receipts_pkey PRIMARY KEY (slot, source, key_hash, partition_key);
ALTER TABLE ONLY public.daybit_revocations
    ADD CONSTRAINT daybit_revocations_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.daybit_settings
    ADD CONSTRAINT daybit_settings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.daybit_stock
    ADD CONSTRAINT daybit_stock_pkey PRIMARY KEY (source, day, pool, prize);
ALTER TABLE ONLY public.daybit_streak_ends
    ADD CONSTRAINT daybit_streak_ends_pkey PRIMARY KEY (source, slot, partition_key);
ALTER TABLE ONLY public.daybit_subscribers
    ADD CONSTRAINT daybit_subscribers_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.daybit_tags
    ADD CONSTRAINT daybit_tags_pkey PRIMARY KEY (slot, tag, partition_key);
ALTER TABLE ONLY public.daybit_tasks
    ADD CONSTRAINT daybit_tasks_pkey PRIMARY KEY (kind, source);
ALTER TABLE ONLY public.daybit_unions
    ADD CONSTRAINT daybit_unions_pkey PRIMARY KEY (source, first_day, shard);
ALTER TABLE ONLY public.daybit_users
    ADD CONSTRAINT daybit_users_pkey PRIMARY KEY (user_id, partition_key);
CREATE INDEX daybit_audit_actor_hash ON public.daybit_audit USING btree (actor_hash);
CREATE INDEX daybit_deliveries_slot ON public.daybit_deliveries USING btree (slot);
CREATE INDEX daybit_deliveries_subscriber_due_ms ON public.daybit_deliveries USING btree (subscriber, due_ms);
CREATE INDEX daybit_receipts_expires_ms ON public.daybit_receipts USING btree (expires_ms);
CREATE INDEX daybit_streak_ends_due_ms ON public.daybit_streak_ends USING btree (due_ms);
CREATE INDEX daybit_users_slot ON public.daybit_users USING btree (slot);
RESET search_path;
SELECT create_distributed_table('daybit_partitions', 'partition_key', shard_count => 16, colocate_with => 'none');
SELECT create_distributed_table('daybit_carried', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_deliveries', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_expiries', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_ledger', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_ledger_packs', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_members', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_months', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_partition_outbox', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_receipts', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_streak_ends', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_tags', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_users', 'partition_key', colocate_with => 'daybit_partitions');
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
INSERT INTO public.daybit_audit OVERRIDING SYSTEM VALUE VALUES
	(1, 1767268800000, NULL, NULL, 'program_saved', 'p', NULL, NULL),
	(2, 1767268800000, NULL, NULL, 'program_saved', 'lessons', NULL, NULL),
	(3, 1770033600000, NULL, NULL, 'user_merged', NULL, 1, 0),
	(4, 1770033600000, NULL, NULL, 'user_blocked', NULL, 3, NULL),
	(5, 1773144000000, NULL, NULL, 'subscriber_saved', 'shop', NULL, NULL),
	(6, 1773144000000, NULL, NULL, 'key_created', 'key_d375feb0ccd9', NULL, NULL);
INSERT INTO public.daybit_bitmaps VALUES
	(0, 'tag', 0, 0, 2, '\x3a3000000100000000000000100000000100', NULL),
	(0, 'erased', 0, 0, 2, NULL, '\x3a30000000000000'),
	(2, 'active', 20454, 0, 2, NULL, '\x3a300000010000000000020010000000000002000300'),
	(2, 'active', 20456, 0, 2, NULL, '\x3a300000010000000000020010000000000002000300'),
	(2, 'active', 20485, 0, 2, NULL, '\x3a300000010000000000020010000000000002000300'),
	(2, 'active', 20486, 0, 2, NULL, '\x3a300000010000000000020010000000000002000300'),
	(2, 'first', 20454, 0, 2, NULL, '\x3a300000010000000000020010000000000002000300'),
	(2, 'active', 20455, 0, 3, NULL, '\x3a30000001000000000001001000000000000300'),
	(4, 'tag', 0, 0, 4, '\x3a3000000100000000000000100000000000', NULL),
	(5, 'active', 20486, 0, 5, NULL, '\x3a3000000100000000000000100000000000'),
	(5, 'first', 20486, 0, 5, NULL, '\x3a3000000100000000000000100000000000');
INSERT INTO public.daybit_boards VALUES
	(2, 'total', 1000000, 0, '', '\x0005020402', '\xfdffffff4f8280808010'),
	(2, 'longest', 1000000, 0, '', '\x0003020202', '\xfdffffff2f8280808010'),
	(2, 'month', 672, 672, '', '\x0003020202', '\xfdffffff2f8280808010'),
	(2, 'month', 673, 673, '', '\x000204', '\xfdffffff2f02'),
	(2, 'streak', 20487, 0, '', '\x000204', '\xfdffffff2f02'),
	(2, 'week', 20492, 20486, '', '\x000104', '\xfdffffff1f02');
INSERT INTO public.daybit_books VALUES
	(2, 20454, 'points', 'issued', 'daily', 40),
	(2, 20455, 'points', 'issued', 'daily', 40),
	(2, 20456, 'points', 'issued', 'daily', 40),
	(2, 20456, 'phones', 'issued', 'third', 2),
	(2, 20456, 'gems', 'issued', 'third', 20),
	(2, 20456, 'points', 'issued', 'third', 120),
	(2, 20485, 'points', 'issued', 'daily', 40),
	(2, 20486, 'points', 'issued', 'daily', 40),
	(2, 20486, 'gems', 'spent', '', 5),
	(2, 20486, 'points', 'takenBack', '', 40),
	(2, 20515, 'points', 'expired', '', 30),
	(2, 20516, 'points', 'expired', '', 30),
	(2, 20517, 'points', 'expired', '', 140),
	(2, 20520, 'xp', 'issued', '', 1);
INSERT INTO public.daybit_carried VALUES
	(2, 1, 1767441600000, '[["points",60],["phones",1],["gems",5]]', '[]', '{"paid":[["daily points",30],["third gems",5],["third points",30],["third chest",1]],"days":[[672,7]],"excused":[],"expired":[],"unknownUntilMs":0}', 1),
	(2, 2, 1767441600000, '[["points",60],["gems",5]]', '[]', '{"paid":[["daily points",30],["third gems",5],["third points",30],["third chest",1]],"days":[[672,7]],"excused":[],"expired":[],"unknownUntilMs":0}', 4),
	(2, 3, 1767441600000, '[["points",60],["gems",5]]', '[]', '{"paid":[["daily points",30],["third gems",5],["third points",30],["third chest",1]],"days":[[672,7]],"excused":[],"expired":[],"unknownUntilMs":0}', 6),
	(2, 0, 1767441600000, '[["points",60],["phones",1],["gems",5]]', '[]', '{"paid":[["daily points",30],["third gems",5],["third points",30],["third chest",1]],"days":[[672,7]],"excused":[],"expired":[],"unknownUntilMs":0}', 16);
INSERT INTO public.daybit_counters VALUES
	('erasures', 0),
	('revocations', 1),
	('generation', 1695603863),
	('tick', 5),
	('bucketBits', 8),
	('slots', 5),
	('config', 7);
INSERT INTO public.daybit_expiries VALUES
	(2, 20545, 0, 16),
	(2, 20545, 2, 4),
	(2, 20545, 3, 6);
INSERT INTO public.daybit_keys VALUES
	('key_d375feb0ccd9', 'kyhh2ELsAR0WIWnXnmWw5N7GBZuPAHt37tTRjNhB2fU', 'write', '', 1773144000000, NULL, '["p"]', NULL);
INSERT INTO public.daybit_ledger VALUES
	(2, 20522, 4, 1, NULL, 1773144000000, 'grant', NULL, '[["xp",1]]', NULL, 1798703703530, 1, NULL, 1),
	(2, 20520, 2, 8, 20486, 1772971200000, 'expire', NULL, '[["points",-20]]', NULL, 1798703701894, 1, '{"expired":[{"asset":"points","amount":20,"lastDay":20516}]}', 4),
	(2, 20520, 0, 7, 20486, 1772971200000, 'expire', NULL, '[["points",-120]]', NULL, 1798703701479, 1, '{"expired":[{"asset":"points","amount":20,"lastDay":20514},{"asset":"points","amount":20,"lastDay":20515},{"asset":"points","amount":80,"lastDay":20516}]}', 16),
	(2, 20520, 0, 8, 20520, 1772971200000, 'grant', NULL, '[["xp",1]]', NULL, 1798703701479, 1, NULL, 16),
	(2, 20522, 0, 9, 20520, 1773144000000, 'make_up', 20521, '[["points",10,"daily"]]', '补签', 1798703703118, 1, '{"lastDays":[["points",20582]],"actor":"support"}', 16),
	(3, 20522, 0, 1, NULL, 1773144000000, 'set_goal', NULL, '[]', NULL, 1798703703156, 1, '{"goal":30}', 16),
	(2, 20522, 0, 10, 20522, 1773144000000, 'excuse', NULL, '[]', NULL, 1798703703233, 1, '{"range":{"from":20544,"to":20545}}', 16),
	(2, 20522, 0, 11, 20522, 1773144000000, 'grant', NULL, '[["xp",1]]', NULL, 1798703703277, 1, NULL, 16),
	(2, 20522, 0, 12, 20522, 1773144000000, 'grant', NULL, '[["xp",1]]', NULL, 1798703703305, 1, NULL, 16),
	(2, 20522, 0, 13, 20522, 1773144000000, 'grant', NULL, '[["xp",1]]', NULL, 1798703703334, 1, NULL, 16),
	(2, 20522, 0, 14, 20522, 1773144000000, 'grant', NULL, '[["xp",1]]', NULL, 1798703703370, 1, NULL, 16),
	(2, 20522, 0, 15, 20522, 1773144000000, 'grant', NULL, '[["xp",1]]', NULL, 1798703703407, 1, NULL, 16),
	(2, 20522, 0, 16, 20522, 1773144000000, 'check_in', 20522, '[["points",10,"daily"]]', NULL, 1798703703582, 1, '{"lastDays":[["points",20582]]}', 16),
	(2, 20520, 3, 7, 20486, 1772971200000, 'expire', NULL, '[["points",-60]]', NULL, 1798703701794, 1, '{"expired":[{"asset":"points","amount":10,"lastDay":20514},{"asset":"points","amount":10,"lastDay":20515},{"asset":"points","amount":40,"lastDay":20516}]}', 6);
INSERT INTO public.daybit_ledger_packs VALUES
	(2, 673, 1, 6, 1, 4, 3, '\x365bf5ee01', '\x2a4611fc63e748ce484dce8ecfcc138f8e562ac8cfcc2b2956d23134d0514a49cccca9548a8d95af56ca492c2e7149ac2c56b242526364606a621a1b5b8b4fde2c36b6963537b5283d552b3a5a293d35b7584947d73456275aa920233f2f15c43304f3a07a742d0c626385aa95c05a52fc4b4b94ac4a8a4a536b99599898b858587a0e30b13059323135ed98a909c3eb7eaf5a708d71e7bb4d41d358585858989818c04a79d838f818181800', 1),
	(2, 673, 0, 6, 0, 4, 3, '\xc50c4e2100', '\x685afc0863e748ce484dce8ecfcc138f8e562ac8cfcc2b2956d23134d0514a49cccca9548a8d95af56ca492c2e7149ac2c56b242526364606a621a1b5b8b4fde2c36b6963537b5283d553d3a5a293d35b75849c73456275aa920233f2f1564119803d56161101bbb82b15a09ac21c5334fc9aa5aa9203133056c2cd8390a30a5a606208d25199945290a48c64204608a8c91142567a4169780ec8b05f90ce2543373231df3589d683373631d6390446a457269712ac83e30a720b308c629cdcbcecb2fcf0bcd2bc9ccf12d56b232a8ad65666262e26261e939c0c4c274693f131353d38e999a307cecd7aa05d718fbdf6d0abac2c2c2c2c2c4c40056ccc3c6c1c7c0c00000', 16),
	(2, 673, 2, 7, 2, 4, 3, '\x2394527c02', '\x1d05e6f8e3e048ce484dce8ecfcc138f8e562ac8cfcc2b2956d23134d0514a49cccca9548a8d95af56ca492c2e7149ac2c56b242526364606a621a1b5b8b4fde2c36b696b5b820352f85373a5a293d35b7584947d7343696ad28b52c3f3b551f49b92e929d3a48c2c6063a4a25199945294ab1b12c6c4c4c4c5c2c2c2c3d07985898982c9998989a76ccd444c6677eaf5a708df1efdb4d41dfd8ac585858589898186c9998b8f858587804d83818c00000', 4),
	(2, 673, 3, 5, 3, 4, 3, '\x52a1df8103', '\xed8fb84463e148ce484dce8ecfcc138f8e562ac8cfcc2b2956d23134d0514a49cccca9548a8d95af56ca492c2e7149ac2c56b242526364606a621a1b5b8b4fde2c36b6968983898ba5e700138b2553d38e999a20dcf367d5826b8c6fdf6e0a626161626262626161e360600000', 6);
INSERT INTO public.daybit_members VALUES
	(2, 'guest', 1, 0, 0, 0, 0, 0, '\x06800800000004218cc00200809cea9db833030178000670686f6e657302040a', 0, 1),
	(2, 'invited', 4, 0, 0, 0, 0, 0, '\x01020000d3c00201060203d4c00200011055425435727a706f5439316b703358420842336f427676727380a1eee7cd33010001aaa001', 1648686808, 1),
	(5, 'mei', 0, 202602, 2, 0, 0, 0, '\x0100c20a01010200008cc002', 0, 16),
	(3, 'mei', 0, 0, 0, 0, 0, 0, '\x0288060000d3c0020d4575726f70652f4265726c696e1e01d4c0020c01d4c00200', 0, 16),
	(2, 'mei', 0, 202603, 768, 256, 0, 0, '\x1053c40a0203800480021803050300760111040178000670686f6e6573040414060c01c40a010383c10201140214481467d4c00200031039514b6c645a475377544c41356f54660842336f427676727380a1eee7cd3301000eaaa00110753231697533476637494866463556650842336f427676727380a1eee7cd3301000faaa0011063707a5966474d7051493472762d6f4f085f6b536f7a4d324a80a1eee7cd3301d5c00210aaa00180a1eee7cd33809cea9db833030178000670686f6e657302040a01000b63686573742070686f6e6504', -391211465, 16),
	(2, '小明', 2, 202602, 3, 0, 0, 0, '\x0846c00a02010511033f01012802000b746869726420636865737402000a74686972642067656d730a0283c102010a020a21d0c00200809cea9db833020178040a', -2136687346, 4),
	(2, 'cheat', 3, 202602, 3, 0, 0, 0, '\x07c208c00a02010711033f020128040a0283c102010a020a0221d0c00200809cea9db833020178040a', -180713992, 6);
INSERT INTO public.daybit_migrations VALUES
	(1),
	(2),
	(3);
INSERT INTO public.daybit_months VALUES
	(2, 2, 202601, 5, 0, 0, 0, 4),
	(2, 0, 202601, 7, 0, 0, 0, 16),
	(2, 0, 202602, 3, 0, 0, 0, 16),
	(2, 0, 202604, 0, 0, 0, 3, 16),
	(2, 3, 202601, 7, 0, 0, 0, 6);
INSERT INTO public.daybit_names VALUES
	(1, 'program', 'daily', NULL),
	(2, 'program', 'p', NULL),
	(3, 'program', 'lessons', NULL),
	(4, 'tag', 'vip', NULL),
	(5, 'event', 'login', NULL);
INSERT INTO public.daybit_outbox OVERRIDING SYSTEM VALUE VALUES
	(5, 30, '\x0a3368356e735a5f7a346a00000001000300010800ffffffffffffff0f00');
INSERT INTO public.daybit_partition_outbox VALUES
	(1798703703550000, '3h5nsZ_z4k', 38, '\x0a3368356e735a5f7a346b023c00000102010801000300010900050102d4c002027870000001', 1),
	(1798703703124000, '3h5nsZ_z4a', 130, '\x0a3368356e735a5f7a3461013200010201000006020300c0843d0002fdffffffbf01feffffffdf0102010087a0010001fdffffff5f020486a0018ca0010001fdffffff3f020100aaa0010001feffffff3f0204a9a001afa0010001feffffff3f0200a205a2050001feffffff3f050102d4c00206706f696e747300056461696c790a', 16),
	(1798703703161000, '3h5nsZ_z4b', 22, '\x0a3368356e735a5f7a34620132000103010000000500', 16),
	(1798703703210000, '3h5nsZ_z4c', 22, '\x0a3368356e735a5f7a34630132000103010000000500', 16),
	(1798703703245000, '3h5nsZ_z4d', 22, '\x0a3368356e735a5f7a34640132000102010000000500', 16),
	(1798703703284000, '3h5nsZ_z4e', 32, '\x0a3368356e735a5f7a3465013200010201000000050102d4c002027870000001', 16),
	(1798703703310000, '3h5nsZ_z4f', 32, '\x0a3368356e735a5f7a3466013200010201000000050102d4c002027870000001', 16),
	(1798703703345000, '3h5nsZ_z4g', 32, '\x0a3368356e735a5f7a3467013200010201000000050102d4c002027870000001', 16),
	(1798703703382000, '3h5nsZ_z4h', 32, '\x0a3368356e735a5f7a3468013200010201000000050102d4c002027870000001', 16),
	(1798703703421000, '3h5nsZ_z4i', 32, '\x0a3368356e735a5f7a3469013200010201000000050102d4c002027870000001', 16),
	(1798703703585000, '3h5nsZ_z4l', 133, '\x0a3368356e735a5f7a346c0232000001020100010200aaa001010005020300c0843d0002fdffffffdf01feffffffff01020100aaa0010001fdffffff3f0204a9a001afa0010002fdffffff3ffeffffff5f020100aba0010001feffffff5f0200a205a2050002fdffffff3ffeffffff5f050102d4c00206706f696e747300056461696c790a', 16);
INSERT INTO public.daybit_partitions VALUES
	(1, 24),
	(3, 5),
	(5, 16),
	(7, 3),
	(9, 28),
	(11, 13),
	(13, 41),
	(15, 11),
	(0, 1),
	(2, 10),
	(4, 4),
	(6, 0),
	(8, 52),
	(10, 6),
	(12, 2),
	(14, 9);
INSERT INTO public.daybit_programs VALUES
	(1, 1, '{"rewards":[{"id":"daily","count":"total","every":1,"give":{"points":10}}]}', 1767268800000, NULL, '{"rest":[],"weekGoals":[]}'),
	(2, 1, '{"makeUp":{"windowDays":7,"perMonth":2},"rewards":[{"id":"daily","count":"total","every":1,"give":{"points":10}},{"id":"third","count":"streak","milestones":{"3":{"chest":1,"gems":5,"points":30}}}],"pools":{"chest":{"prizes":[{"id":"phone","weight":1,"give":{"phones":1},"stock":{"total":2}}]}},"assets":{"points":{"expires":{"days":60}}}}', 1767268800000, NULL, '{"rest":[],"weekGoals":[]}'),
	(3, 1, '{"goal":{"amount":20},"weekGoal":1,"wallet":"p"}', 1767268800000, NULL, '{"rest":[],"weekGoals":[]}');
INSERT INTO public.daybit_receipts VALUES
	(0, 2, 'gcFtM3obcxROvyC0', 1773234000000, '\x10676346744d336f626378524f7679433008425a774862736a4380a1eee7cd3301000aaaa001', 16),
	(0, 2, 'gM-VcU3Pe_HViJB9', 1773234000000, '\x10674d2d5663553350655f4856694a42390842336f427676727380a1eee7cd3301000baaa001', 16),
	(0, 2, 'OhLixTW-qCqypLrL', 1773234000000, '\x104f684c697854572d71437179704c724c0842336f427676727380a1eee7cd3301000caaa001', 16),
	(0, 2, 'cbSUxbqB9tJ195ZW', 1773234000000, '\x10636253557862714239744a3139355a570842336f427676727380a1eee7cd3301000daaa001', 16);
INSERT INTO public.daybit_revocations VALUES
	(1, 'OhtF1HeMyKbgdCARmVLvo0', 1798703700847, 1770120001000);
INSERT INTO public.daybit_settings VALUES
	('installation', 'e7bc7565'),
	('tokenSecret', '0KkUAF_21bEEU1EQI3Omv92Yy3VL888SwUCqJXpSlFI'),
	('timeZone', 'UTC'),
	('archivedThrough', '2026-02');
INSERT INTO public.daybit_stock VALUES
	(2, -1000, '', '', 0),
	(2, -1000, 'chest', 'phone', 2),
	(2, 20456, 'chest', 'phone', 2);
INSERT INTO public.daybit_subscribers VALUES
	('shop', 'http://127.0.0.1:9/hook', 'whsec_FRwea6dwfjzGlhMSXzkgxzJyC+8dd0jCvOBhVj08B3Q=', '["spend"]', NULL, NULL, NULL);
INSERT INTO public.daybit_tags VALUES
	(1, 0, 1),
	(0, 4, 16);
INSERT INTO public.daybit_users VALUES
	('guest', 1, 4, 1),
	('invited', 4, NULL, 1),
	('mei', 0, 0, 16),
	('小明', 2, NULL, 4),
	('cheat', 3, 2, 6);
SELECT pg_catalog.setval('public.daybit_audit_id_seq', 6, true);
SELECT pg_catalog.setval('public.daybit_outbox_id_seq', 5, true);
