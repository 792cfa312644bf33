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
CREATE TABLE public.daybit_members (
    source integer NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    slot integer NOT NULL,
    month integer NOT NULL,
    bit_log integer NOT NULL,
    made_up integer NOT NULL,
    frozen integer NOT NULL,
    excused integer NOT NULL,
    state bytea NOT NULL
);
CREATE TABLE public.daybit_months (
    source integer NOT NULL,
    slot integer NOT NULL,
    month integer NOT NULL,
    bit_log integer NOT NULL,
    made_up integer NOT NULL,
    frozen integer NOT NULL,
    excused integer NOT NULL
);
CREATE TABLE public.daybit_names (
    id integer NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.daybit_users (
    user_id text NOT NULL COLLATE pg_catalog."C",
    slot integer NOT NULL
);
CREATE VIEW public.daybit_calendar AS
 SELECT n.name AS source,
    u.user_id,
    m.month,
    m.bit_log,
    m.made_up,
    m.frozen,
    m.excused
   FROM ((public.daybit_months m
     JOIN public.daybit_users u ON ((u.slot = m.slot)))
     JOIN public.daybit_names n ON ((n.id = m.source)))
UNION ALL
 SELECT n.name AS source,
    m.user_id,
    m.month,
    m.bit_log,
    m.made_up,
    m.frozen,
    m.excused
   FROM (public.daybit_members m
     JOIN public.daybit_names n ON ((n.id = m.source)))
  WHERE (m.month > 0);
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
    body text NOT NULL
);
CREATE TABLE public.daybit_keys (
    id text NOT NULL COLLATE pg_catalog."C",
    hash text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    label text NOT NULL,
    created_ms bigint NOT NULL,
    revoked_ms bigint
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
    note text
);
CREATE TABLE public.daybit_migrations (
    version integer NOT NULL
);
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
CREATE TABLE public.daybit_presence (
    room text NOT NULL COLLATE pg_catalog."C",
    minute integer NOT NULL,
    users integer NOT NULL
);
CREATE TABLE public.daybit_programs (
    source integer NOT NULL,
    version integer NOT NULL,
    rules text NOT NULL,
    created_ms bigint NOT NULL
);
CREATE TABLE public.daybit_receipts (
    slot integer NOT NULL,
    source integer NOT NULL,
    key_hash text NOT NULL COLLATE pg_catalog."C",
    expires_ms bigint NOT NULL,
    receipt bytea NOT NULL
);
CREATE TABLE public.daybit_settings (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL
);
CREATE TABLE public.daybit_subscribers (
    name text NOT NULL COLLATE pg_catalog."C",
    url text,
    secret text,
    types text
);
CREATE TABLE public.daybit_tags (
    slot integer NOT NULL,
    tag integer NOT NULL
);
INSERT INTO public.daybit_bitmaps VALUES
	(0, 'erased', 0, 0, 3, '\x3a3000000100000000000000100000000100', NULL),
	(1, 'active', 20787, 0, 3, NULL, '\x3a30000000000000'),
	(1, 'first', 20787, 0, 3, NULL, '\x3a30000000000000'),
	(2, 'active', 20819, 0, 4, '\x3a3000000100000000000000100000000000', NULL),
	(2, 'active', 20820, 0, 4, '\x3a3000000100000000000000100000000000', NULL),
	(2, 'active', 20822, 0, 4, '\x3a3000000100000000000000100000000000', NULL),
	(2, 'active', 20823, 0, 4, '\x3a3000000100000000000000100000000000', NULL),
	(2, 'active', 20825, 0, 4, '\x3a30000001000000000001001000000000000300', NULL),
	(2, 'first', 20825, 0, 4, '\x3a3000000100000000000000100000000300', NULL),
	(2, 'active', 20826, 0, 4, NULL, '\x3a3000000100000000000000100000000300'),
	(2, 'first', 20826, 0, 4, NULL, '\x3a30000000000000'),
	(2, 'active', 20827, 0, 5, '\x3a300000010000000000020010000000000003000400', NULL),
	(2, 'first', 20827, 0, 5, '\x3a3000000100000000000000100000000400', NULL),
	(4, 'active', 20827, 0, 6, '\x3a30000001000000000001001000000000000200', NULL),
	(4, 'first', 20827, 0, 6, '\x3a3000000100000000000000100000000200', NULL),
	(5, 'tag', 0, 0, 7, NULL, '\x3a30000001000000000001001000000000000300'),
	(3, 'active', 20786, 0, 7, NULL, '\x3a3000000100000000000000100000000000'),
	(3, 'first', 20786, 0, 7, NULL, '\x3a3000000100000000000000100000000000'),
	(4, 'active', 20818, 0, 7, NULL, '\x3a3000000100000000000000100000000000'),
	(4, 'first', 20818, 0, 7, NULL, '\x3a3000000100000000000000100000000000'),
	(2, 'active', 20177, 0, 7, NULL, '\x3a3000000100000000000000100000000000'),
	(2, 'active', 20178, 0, 7, NULL, '\x3a3000000100000000000000100000000000'),
	(2, 'active', 20179, 0, 7, NULL, '\x3a3000000100000000000000100000000000'),
	(2, 'active', 20785, 0, 7, NULL, '\x3a3000000100000000000000100000000000'),
	(2, 'active', 20786, 0, 7, NULL, '\x3a3000000100000000000000100000000000'),
	(2, 'active', 20787, 0, 7, NULL, '\x3a3000000100000000000000100000000000'),
	(2, 'first', 20177, 0, 7, NULL, '\x3a3000000100000000000000100000000000');
INSERT INTO public.daybit_boards VALUES
	(2, 'month', 662, 662, '', '\x000202', '\xffffffff2f'),
	(2, 'month', 663, 663, '', '\x000102', '\xffffffff1f'),
	(2, 'month', 682, 682, '', '\x000302', '\xffffffff3f'),
	(3, 'total', 1000000, 0, '', '\x000102', '\xffffffff1f'),
	(3, 'longest', 1000000, 0, '', '\x000102', '\xffffffff1f'),
	(3, 'streak', 20787, 0, '', '\x000102', '\xffffffff1f'),
	(3, 'month', 682, 682, '', '\x000102', '\xffffffff1f'),
	(2, 'streak', 20829, 0, '', '\x0007020302', '\xfcffffff3f8380808040'),
	(2, 'streak', 20828, 0, 'Asia/Tokyo', '\x000102', '\xfbffffff1f'),
	(2, 'total', 1000000, 0, '', '\x000d0203020102', '\xfbffffff1f818080802083808080a001'),
	(2, 'longest', 1000000, 0, '', '\x00070203020102', '\xfbffffff1f81808080208380808040'),
	(2, 'month', 684, 684, '', '\x00070203020102', '\xfbffffff1f81808080208380808040');
INSERT INTO public.daybit_counters VALUES
	('erasures', 1),
	('slots', 5),
	('config', 11),
	('generation', 1220498853),
	('tick', 8),
	('bucketBits', 8);
INSERT INTO public.daybit_deliveries VALUES
	('points', 'cb3bff3e_1_0_13', 0, -1, 1, 'Out of order.', '{"type":"spend","timestamp":"2027-01-10T01:00:00.000Z","data":{"program":"daily","user":"mei","entry":{"id":"cb3bff3e_1_0_13","at":"2027-01-10T01:00:00.000Z","kind":"spend","changes":[{"asset":"xp","amount":-8}]},"streak":0}}'),
	('shop', 'cb3bff3e_2_0_16', 0, 1798703639457, 0, NULL, '{"type":"check_in","timestamp":"2027-01-10T04:00:00.000Z","data":{"program":"签到","user":"mei","entry":{"id":"cb3bff3e_2_0_16","at":"2027-01-10T04:00:00.000Z","kind":"check_in","changes":[{"asset":"points","amount":1,"rule":"week"}],"day":"2027-01-10"},"streak":8}}');
INSERT INTO public.daybit_keys VALUES
	('key_359e84f7b86f', 'otyfQFKS71tq-dlsgwYXhhkh7TVhS0kmaIBLzxa23hQ', 'write', 'shop', 1799553600000, NULL),
	('key_64fcfa17e03f', 'ZvO_M9996cUP9jjsApRLrQXrFZYg8tijnygpeE-3q9E', 'admin', '', 1799553600000, 1799553600000);
INSERT INTO public.daybit_ledger VALUES
	(2, 20819, 0, 6, 20787, 1798776000000, 'check_in', 20819, '[["points",1,"week"],["points",88,"newYear"]]', NULL),
	(2, 20820, 0, 7, 20819, 1798862400000, 'check_in', 20820, '[["points",2,"week"],["优惠券",1,"coupon"]]', NULL),
	(2, 20822, 0, 8, 20820, 1799035200000, 'check_in', 20822, '[["points",1,"week"]]', NULL),
	(2, 20823, 0, 9, 20822, 1799121600000, 'check_in', 20823, '[["points",2,"week"],["优惠券",1,"coupon"],["gems",5,"tenth"]]', NULL),
	(2, 20823, 0, 10, 20823, 1799121600000, 'grant', NULL, '[["makeUpCards",2]]', 'A gift, 礼物'),
	(2, 20823, 0, 11, 20823, 1799121600000, 'make_up', 20821, '[["makeUpCards",-1],["points",9,"week"]]', NULL),
	(2, 20823, 0, 12, 20823, 1799121600000, 'spend', NULL, '[["points",-100],["freezes",2]]', NULL),
	(2, 20825, 0, 13, 20823, 1799294400000, 'check_in', 20825, '[["freezes",-1],["points",6,"week"]]', NULL),
	(2, 20825, 0, 14, 20825, 1799294400000, 'excuse', NULL, '[]', NULL),
	(2, 20827, 0, 15, 20825, 1799467200000, 'check_in', 20827, '[["points",20,"week"]]', NULL),
	(2, 20826, 2, 1, NULL, 1799380800000, 'check_in', 20826, '[["points",1,"week"]]', NULL),
	(2, 20826, 2, 2, 20826, 1799380800000, 'spend', NULL, '[["points",-1]]', NULL),
	(2, 20826, 2, 3, 20826, 1799380800000, 'revoke', 20826, '[]', NULL),
	(2, 20825, 3, 1, NULL, 1799294400000, 'check_in', 20825, '[["points",1,"week"]]', NULL),
	(2, 20825, 3, 2, 20825, 1799294400000, 'grant', NULL, '[["freezes",1]]', NULL),
	(2, 20827, 3, 3, 20825, 1799467200000, 'check_in', 20827, '[["freezes",-1],["points",2,"week"],["优惠券",1,"coupon"]]', NULL),
	(2, 20827, 3, 4, 20827, 1799467200000, 'import', NULL, '[["freezes",1]]', NULL),
	(2, 20827, 4, 1, NULL, 1799467200000, 'check_in', 20827, '[["points",1,"week"]]', NULL),
	(2, 20827, 4, 2, 20827, 1799467200000, 'time_zone', NULL, '[]', NULL),
	(2, 20827, 4, 3, 20827, 1799467200000, 'time_zone', NULL, '[]', NULL),
	(1, 20828, 0, 1, NULL, 1799542800000, 'grant', NULL, '[["xp",1]]', NULL),
	(1, 20828, 0, 2, 20828, 1799542800000, 'grant', NULL, '[["xp",2]]', NULL),
	(1, 20828, 0, 3, 20828, 1799542800000, 'grant', NULL, '[["xp",3]]', NULL),
	(1, 20828, 0, 4, 20828, 1799542800000, 'grant', NULL, '[["xp",4]]', NULL),
	(1, 20828, 0, 5, 20828, 1799542800000, 'grant', NULL, '[["xp",5]]', NULL),
	(1, 20828, 0, 6, 20828, 1799542800000, 'grant', NULL, '[["xp",6]]', NULL),
	(1, 20828, 0, 7, 20828, 1799542800000, 'grant', NULL, '[["xp",7]]', NULL),
	(1, 20828, 0, 8, 20828, 1799542800000, 'grant', NULL, '[["xp",8]]', NULL),
	(1, 20828, 0, 9, 20828, 1799542800000, 'grant', NULL, '[["xp",9]]', NULL),
	(1, 20828, 0, 10, 20828, 1799542800000, 'grant', NULL, '[["xp",10]]', NULL),
	(1, 20828, 0, 11, 20828, 1799542800000, 'grant', NULL, '[["xp",11]]', NULL),
	(1, 20828, 0, 12, 20828, 1799542800000, 'grant', NULL, '[["xp",12]]', NULL),
	(1, 20828, 0, 13, 20828, 1799542800000, 'spend', NULL, '[["xp",-8]]', NULL),
	(2, 20828, 0, 16, 20827, 1799553600000, 'check_in', 20828, '[["points",1,"week"]]', NULL);
INSERT INTO public.daybit_members VALUES
	(2, '007', 2, 0, 0, 0, 0, 0, '\x03040000b3c50201000b7765656b20706f696e74730201b4c50200'),
	(2, '小明', 3, 202701, 448, 0, 0, 0, '\x0402d80a0101c0030f0301060009e4bc98e683a0e588b802020201b6c50200'),
	(2, '1234567890123456789', 4, 202701, 256, 0, 0, 128, '\x030ad80a0109800280010f0101020a417369612f546f6b796f09b6c502000280dce9c4af3480dce9c4af34'),
	(4, 'mei', 0, 202701, 256, 0, 0, 0, '\x0201d80a0101800201010102010000b6c502'),
	(4, '007', 2, 202701, 256, 0, 0, 0, '\x0100d80a010180020000b6c502'),
	(3, 'mei', 0, 202611, 268435456, 0, 0, 0, '\x0100d40a010180808080013721e4c40202809cf0d4a23400'),
	(1, 'mei', 0, 0, 0, 0, 0, 0, '\x0d020000b7c50201068c0107b8c5020003104f6233647743666f7443566546476f2d087a683839584449678092e593b03401000adca2011076317236425f766f5a7673387a56515708566b6c785a3552768092e593b03401000bdca201104f4c6d31355f746844556e353346333008616e4e45735537478092e593b03401000cdca2018092e593b034'),
	(2, 'mei', 0, 202701, 863, 4, 32, 128, '\x1017d60a011fdb0604208001060303c609014f050198100009e4bc98e683a0e588b806040a05020202010010636f75706f6e20e4bc98e683a0e588b80201d80a0133b8c50200011063707a5966474d7051493472762d6f4f085f6b536f7a4d324a80a9f898b03401b9c50210dca2010106706f696e7473809cf0d4a2340201dc0f0009e4bc98e683a0e588b802');
INSERT INTO public.daybit_migrations VALUES
	(1);
INSERT INTO public.daybit_months VALUES
	(2, 0, 202503, 1610612736, 0, 0, 0),
	(2, 0, 202504, 1, 0, 0, 0),
	(2, 0, 202611, 939524096, 0, 0, 0),
	(4, 0, 202612, 1073741824, 0, 0, 0);
INSERT INTO public.daybit_names VALUES
	(1, 'program', 'daily'),
	(2, 'program', '签到'),
	(3, 'program', 'campaign'),
	(4, 'event', 'login'),
	(5, 'tag', 'vip');
INSERT INTO public.daybit_outbox OVERRIDING SYSTEM VALUE VALUES
	(47, 116, '\x0a6164713139614266326c0232000001020100010200dca201010005020300c0843d0002fdffffffbf03feffffffdf03020200c0843d0002fdffffffff01feffffff9f02020100dda2010001fdffffffff01020100dea2010001feffffff9f020200ac05ac050002fdffffffff01feffffff9f02');
INSERT INTO public.daybit_presence VALUES
	('lobby', 29991120, 2),
	('lobby', 29991121, 2);
INSERT INTO public.daybit_programs VALUES
	(1, 1, '{"rewards":[{"id":"daily","count":"total","every":1,"give":{"points":10}}]}', 1795838400000),
	(2, 1, '{"dayStart":"04:00","lateHours":24,"maxFreezes":1,"makeUp":{"windowDays":7,"perMonth":2,"cost":{"makeUpCards":1}},"rewards":[{"id":"week","count":"streak","steps":[{"points":1},{"points":2},{"points":3},{"points":4},{"points":5},{"points":6},{"points":20}]},{"id":"coupon","count":"streak","milestones":{"2":{"优惠券":1}}},{"id":"tenth","count":"total","every":10,"give":{"gems":5}},{"id":"newYear","dates":{"2027-01-01":{"points":88}}}]}', 1795838400000),
	(2, 2, '{"dayStart":"04:00","lateHours":24,"maxFreezes":3,"makeUp":{"windowDays":7,"perMonth":2,"cost":{"makeUpCards":1}},"rewards":[{"id":"week","count":"streak","steps":[{"points":1},{"points":2},{"points":3},{"points":4},{"points":5},{"points":6},{"points":20}]},{"id":"coupon","count":"streak","milestones":{"2":{"优惠券":1}}},{"id":"tenth","count":"total","every":10,"give":{"gems":5}},{"id":"newYear","dates":{"2027-01-01":{"points":88}}}]}', 1795838400000),
	(3, 1, '{"timeZone":"America/New_York","starts":"2026-11-28","ends":"2026-11-29"}', 1795838400000);
INSERT INTO public.daybit_receipts VALUES
	(0, 1, 'C6_iIVbSaYwUO4YE', 1799632800000, '\x1043365f6949566253615977554f3459450842336f42767672738092e593b034010001dca201'),
	(0, 1, 'PV4xBs1yugP-3t9t', 1799632800000, '\x1050563478427331797567502d337439740834444e7934512d4c8092e593b034010002dca201'),
	(0, 1, 'KOyaj_JJ_V-ymTc0', 1799632800000, '\x104b4f79616a5f4a4a5f562d796d54633008794c5671445269778092e593b034010003dca201'),
	(0, 1, 'cFZcaotnhDrmrmFr', 1799632800000, '\x1063465a63616f746e6844726d726d46720849446f4248494a498092e593b034010004dca201'),
	(0, 1, '9x32VnDWIyETR_NB', 1799632800000, '\x1039783332566e445749794554525f4e42086468614c377469798092e593b034010005dca201'),
	(0, 1, 'Ke0y7HDUQYJNgLo7', 1799632800000, '\x104b6530793748445551594a4e674c6f3708647868494549596a8092e593b034010006dca201'),
	(0, 1, '34z4AifsMjeSLfDs', 1799632800000, '\x1033347a34416966734d6a65534c66447308795a32777a5731438092e593b034010007dca201'),
	(0, 1, 'Mp910krKkTiS2ec0', 1799632800000, '\x104d703931306b724b6b5469533265633008764358454343504c8092e593b034010008dca201'),
	(0, 1, '3U61F2U-YOkYzRho', 1799632800000, '\x10335536314632552d594f6b597a52686f0873376a72395351688092e593b034010009dca201');
INSERT INTO public.daybit_settings VALUES
	('installation', 'cb3bff3e'),
	('timeZone', 'Asia/Shanghai'),
	('tokenSecret', 'bT-cAinFPk9OcGCsB1WWI-hAQjjrUfVh_v0hL8g0lro'),
	('archivedThrough', '2026-12');
INSERT INTO public.daybit_subscribers VALUES
	('points', NULL, NULL, '["spend"]'),
	('shop', 'https://shop.example/hook', 'whsec_dGhpcyBzZWNyZXQgc2lnbnMgdGVzdCBldmVudHMgb25seQ==', NULL);
INSERT INTO public.daybit_tags VALUES
	(0, 5),
	(3, 5);
INSERT INTO public.daybit_users VALUES
	('mei', 0),
	('007', 2),
	('小明', 3),
	('1234567890123456789', 4);
SELECT pg_catalog.setval('public.daybit_outbox_id_seq', 47, true);
ALTER TABLE ONLY public.daybit_bitmaps
    ADD CONSTRAINT daybit_bitmaps_pkey PRIMARY KEY (source, kind, day, shard);
ALTER TABLE ONLY public.daybit_boards
    ADD CONSTRAINT daybit_boards_pkey PRIMARY KEY (source, board, valid_until, valid_from, zone);
ALTER TABLE ONLY public.daybit_counters
    ADD CONSTRAINT daybit_counters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.daybit_deliveries
    ADD CONSTRAINT daybit_deliveries_pkey PRIMARY KEY (subscriber, entry_id);
ALTER TABLE ONLY public.daybit_keys
    ADD CONSTRAINT daybit_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.daybit_ledger
    ADD CONSTRAINT daybit_ledger_pkey PRIMARY KEY (source, filed_day, slot, version);
ALTER TABLE ONLY public.daybit_members
    ADD CONSTRAINT daybit_members_pkey PRIMARY KEY (source, user_id);
ALTER TABLE ONLY public.daybit_migrations
    ADD CONSTRAINT daybit_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.daybit_months
    ADD CONSTRAINT daybit_months_pkey PRIMARY KEY (source, slot, month);
ALTER TABLE ONLY public.daybit_names
    ADD CONSTRAINT daybit_names_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.daybit_outbox
    ADD CONSTRAINT daybit_outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.daybit_presence
    ADD CONSTRAINT daybit_presence_pkey PRIMARY KEY (room, minute);
ALTER TABLE ONLY public.daybit_programs
    ADD CONSTRAINT daybit_programs_pkey PRIMARY KEY (source, version);
ALTER TABLE ONLY public.daybit_receipts
    ADD CONSTRAINT daybit_receipts_pkey PRIMARY KEY (slot, source, key_hash);
ALTER TABLE ONLY public.daybit_settings
    ADD CONSTRAINT daybit_settings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.daybit_subscribers
    ADD CONSTRAINT daybit_subscribers_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.daybit_tags
    ADD CONSTRAINT daybit_tags_pkey PRIMARY KEY (slot, tag);
ALTER TABLE ONLY public.daybit_users
    ADD CONSTRAINT daybit_users_pkey PRIMARY KEY (user_id);
CREATE INDEX daybit_deliveries_slot ON public.daybit_deliveries USING btree (slot);
CREATE INDEX daybit_deliveries_subscriber_due_ms ON public.daybit_deliveries USING btree (subscriber, due_ms);
CREATE INDEX daybit_receipts_expires_ms ON public.daybit_receipts USING btree (expires_ms);
CREATE UNIQUE INDEX daybit_users_slot ON public.daybit_users USING btree (slot);
