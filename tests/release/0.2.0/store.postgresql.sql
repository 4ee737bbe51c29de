CREATE TABLE public.eidos_agents (
    tenant text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    revision integer NOT NULL,
    fingerprint text,
    at bigint NOT NULL,
    changed bigint NOT NULL
);
CREATE TABLE public.eidos_degradations (
    tenant text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    slot bigint NOT NULL,
    reason text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.eidos_index_pages (
    segment bigint NOT NULL,
    page integer NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY public.eidos_index_pages ALTER COLUMN data SET STORAGE EXTERNAL;
CREATE TABLE public.eidos_indexes (
    tenant text NOT NULL COLLATE pg_catalog."C",
    index_key bigint NOT NULL,
    version bigint NOT NULL,
    clock bigint NOT NULL,
    layout text NOT NULL
);
CREATE TABLE public.eidos_label_moves (
    tenant text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    label text NOT NULL COLLATE pg_catalog."C",
    revision integer,
    previous integer,
    undo boolean NOT NULL,
    at bigint NOT NULL
);
CREATE TABLE public.eidos_labels (
    tenant text NOT NULL COLLATE pg_catalog."C",
    label bigint NOT NULL,
    agent_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.eidos_outcomes (
    tenant text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    task text NOT NULL,
    result text NOT NULL,
    capability text,
    domain text,
    at bigint NOT NULL,
    declined bigint,
    revision integer,
    cost double precision,
    latency_ms double precision,
    recovered boolean
);
CREATE TABLE public.eidos_revision_labels (
    tenant text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    label text NOT NULL COLLATE pg_catalog."C",
    revision integer NOT NULL
);
CREATE TABLE public.eidos_revisions (
    tenant text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    revision integer NOT NULL,
    fingerprint text,
    at bigint NOT NULL,
    descriptor text
);
CREATE TABLE public.eidos_schema (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.eidos_tenants (
    tenant text NOT NULL COLLATE pg_catalog."C",
    clock bigint NOT NULL
);
CREATE TABLE public.eidos_vectors (
    tenant text NOT NULL COLLATE pg_catalog."C",
    digest bytea NOT NULL,
    vector bytea NOT NULL
);
CREATE TABLE public.eidos_vocabularies (
    tenant text NOT NULL COLLATE pg_catalog."C",
    uri text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    vocabulary text NOT NULL
);
INSERT INTO public.eidos_agents VALUES ('default', 'gone', 2, NULL, 1893456000000000, 2);
INSERT INTO public.eidos_agents VALUES ('acme', 'other', 1, '17e3417a3bfb7c71dbeaebb088f5f2b731885d91e2a1663c289ef8f2a34a1f28', 1893456000000000, 1);
INSERT INTO public.eidos_agents VALUES ('default', 'tide-reader', 2, 'c51665a7b1c665d2bcc63d573280d7276ea2bf30908c52dc166e71041daa812e', 1893456000000000, 7);
INSERT INTO public.eidos_agents VALUES ('harbour', 'pilot', 2, '5505186652a4057d670ee85d1147bd1cf2c84c40b76a2e0c123c4b1529f2bdcf', 1893456000000000, 8);
INSERT INTO public.eidos_degradations VALUES ('acme', 'other', 0, 'rate-limited', 1893459600000000);
INSERT INTO public.eidos_degradations VALUES ('harbour', 'pilot', 3227646493246132106, 'rate-limited', 1893459600000000);
INSERT INTO public.eidos_degradations VALUES ('harbour', 'pilot', -2546898197850100671, 'overloaded', 1893463200000000);
INSERT INTO public.eidos_label_moves VALUES ('harbour', 'pilot', 1, 'production', 1, NULL, false, 1893456000000000);
INSERT INTO public.eidos_label_moves VALUES ('harbour', 'pilot', 2, 'production', 2, 1, false, 1893456000000000);
INSERT INTO public.eidos_label_moves VALUES ('harbour', 'pilot', 3, 'production', 1, 2, true, 1893456000000000);
INSERT INTO public.eidos_label_moves VALUES ('harbour', 'pilot', 4, 'staging', 2, NULL, false, 1893456000000000);
INSERT INTO public.eidos_labels VALUES ('default', 3841786437084331652, 'tide-reader');
INSERT INTO public.eidos_labels VALUES ('default', -6876777446508669427, 'tide-reader');
INSERT INTO public.eidos_labels VALUES ('default', 3624391072908727179, 'tide-reader');
INSERT INTO public.eidos_labels VALUES ('default', -3839608746083262801, 'tide-reader');
INSERT INTO public.eidos_labels VALUES ('default', 6830669480948688413, 'tide-reader');
INSERT INTO public.eidos_labels VALUES ('harbour', -5790436278721467803, 'pilot');
INSERT INTO public.eidos_outcomes VALUES ('default', 'tide-reader', 1, 'When is high tide?', 'success', NULL, 'lakes', 1893456000000000, NULL, 2, NULL, NULL, NULL);
INSERT INTO public.eidos_outcomes VALUES ('default', 'tide-reader', 2, 'When is high tide?', 'decline', NULL, 'lakes', 1893456000000000, 9042827394575559902, 2, NULL, NULL, NULL);
INSERT INTO public.eidos_outcomes VALUES ('default', 'tide-reader', 3, 'When is high tide?', 'decline', NULL, 'lakes', 1893456000000000, 9042827394575559902, 2, NULL, NULL, NULL);
INSERT INTO public.eidos_outcomes VALUES ('default', 'tide-reader', 4, 'When is high tide?', 'decline', NULL, 'lakes', 1893456000000000, 9042827394575559902, 2, NULL, NULL, NULL);
INSERT INTO public.eidos_outcomes VALUES ('harbour', 'pilot', 1, 'Berth', 'success', NULL, NULL, 1893456000000000, NULL, 1, 0.25, 40, NULL);
INSERT INTO public.eidos_outcomes VALUES ('harbour', 'pilot', 2, 'Berth', 'failure', NULL, NULL, 1893456000000000, NULL, 2, 0.25, 80, NULL);
INSERT INTO public.eidos_revision_labels VALUES ('harbour', 'pilot', 'production', 1);
INSERT INTO public.eidos_revision_labels VALUES ('harbour', 'pilot', 'staging', 2);
INSERT INTO public.eidos_revisions VALUES ('default', 'tide-reader', 1, '6a36450212eeaf7c70671b25fecfd8763da37609e3de6aa4d53b705574934c06', 1893456000000000, '{"id":"tide-reader","name":"Tide reader","slot":"Guide","capabilities":[{"name":"code-review","vocabulary":"urn:eidos:vocab:capability","tags":["sea"],"epistemic_domains":{"rust":0.9}}],"hosts":{"claude":{"z":1,"a":2}}}');
INSERT INTO public.eidos_revisions VALUES ('default', 'gone', 1, '76e7f751d39a2c26a4b2d12b9a11b8cda3d3cb2ad58e0edbf18046039a37f948', 1893456000000000, '{"id":"gone","name":"Gone"}');
INSERT INTO public.eidos_revisions VALUES ('default', 'gone', 2, NULL, 1893456000000000, NULL);
INSERT INTO public.eidos_revisions VALUES ('default', 'tide-reader', 2, 'c51665a7b1c665d2bcc63d573280d7276ea2bf30908c52dc166e71041daa812e', 1893456000000000, '{"id":"tide-reader","name":"Tide reader","description":"Reads tide tables.","slot":"Guide","capabilities":[{"name":"code-review","vocabulary":"urn:eidos:vocab:capability","tags":["sea"],"epistemic_domains":{"rust":0.9}}],"hosts":{"claude":{"z":1,"a":2}}}');
INSERT INTO public.eidos_revisions VALUES ('acme', 'other', 1, '17e3417a3bfb7c71dbeaebb088f5f2b731885d91e2a1663c289ef8f2a34a1f28', 1893456000000000, '{"id":"other","name":"Other"}');
INSERT INTO public.eidos_revisions VALUES ('harbour', 'pilot', 1, 'de11a68058c134dd62b8fcea02245420cd38458f61fc0b725e4cecabdc7453d5', 1893456000000000, '{"id":"pilot","name":"Pilot","slot":"pilot","slot_vocabulary":"urn:harbour:vocab","functions":[{"name":"sound","description":"Measure the depth."}],"examples":[{"input":"Depth?","output":"Nine metres."}],"output_schema":{"type":"string"}}');
INSERT INTO public.eidos_revisions VALUES ('harbour', 'pilot', 2, '5505186652a4057d670ee85d1147bd1cf2c84c40b76a2e0c123c4b1529f2bdcf', 1893456000000000, '{"id":"pilot","name":"Pilot","description":"Brings ships in.","slot":"pilot","slot_vocabulary":"urn:harbour:vocab","functions":[{"name":"sound","description":"Measure the depth."}],"examples":[{"input":"Depth?","output":"Nine metres."}],"output_schema":{"type":"string"}}');
INSERT INTO public.eidos_schema VALUES ('0002');
INSERT INTO public.eidos_tenants VALUES ('acme', 1);
INSERT INTO public.eidos_tenants VALUES ('default', 7);
INSERT INTO public.eidos_tenants VALUES ('harbour', 8);
INSERT INTO public.eidos_vectors VALUES ('default', '\x1419dcad2fde016fcb5e987b70f55c8d', '\xcd38663a');
INSERT INTO public.eidos_vectors VALUES ('default', '\x53a317f00d55928748cc8bbae2f8efd7', '\xcd38663a');
INSERT INTO public.eidos_vectors VALUES ('default', '\x8301ef0291483c5d9071f5a16ebf6a33', '\xcd38663a');
INSERT INTO public.eidos_vectors VALUES ('harbour', '\x0ddabbbb255bf0ff54bf5dde039b089d', '\xcd38663a');
INSERT INTO public.eidos_vocabularies VALUES ('harbour', 'urn:harbour:vocab', 'f619719c3c7c11e5a7a9b456238722688a2904a498b8723088e0085e053b9999', '{"uri":"urn:harbour:vocab","terms":[{"value":"pilot","aliases":["guide"]}]}');
ALTER TABLE ONLY public.eidos_agents
    ADD CONSTRAINT eidos_agents_pkey PRIMARY KEY (tenant, agent_id);
ALTER TABLE ONLY public.eidos_degradations
    ADD CONSTRAINT eidos_degradations_pkey PRIMARY KEY (tenant, agent_id, slot);
ALTER TABLE ONLY public.eidos_index_pages
    ADD CONSTRAINT eidos_index_pages_pkey PRIMARY KEY (segment, page);
ALTER TABLE ONLY public.eidos_indexes
    ADD CONSTRAINT eidos_indexes_pkey PRIMARY KEY (tenant, index_key);
ALTER TABLE ONLY public.eidos_label_moves
    ADD CONSTRAINT eidos_label_moves_pkey PRIMARY KEY (tenant, agent_id, number);
ALTER TABLE ONLY public.eidos_labels
    ADD CONSTRAINT eidos_labels_pkey PRIMARY KEY (tenant, label, agent_id);
ALTER TABLE ONLY public.eidos_outcomes
    ADD CONSTRAINT eidos_outcomes_pkey PRIMARY KEY (tenant, agent_id, number);
ALTER TABLE ONLY public.eidos_revision_labels
    ADD CONSTRAINT eidos_revision_labels_pkey PRIMARY KEY (tenant, agent_id, label);
ALTER TABLE ONLY public.eidos_revisions
    ADD CONSTRAINT eidos_revisions_pkey PRIMARY KEY (tenant, agent_id, revision);
ALTER TABLE ONLY public.eidos_schema
    ADD CONSTRAINT eidos_schema_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.eidos_tenants
    ADD CONSTRAINT eidos_tenants_pkey PRIMARY KEY (tenant);
ALTER TABLE ONLY public.eidos_vectors
    ADD CONSTRAINT eidos_vectors_pkey PRIMARY KEY (tenant, digest);
ALTER TABLE ONLY public.eidos_vocabularies
    ADD CONSTRAINT eidos_vocabularies_pkey PRIMARY KEY (tenant, uri);
CREATE INDEX eidos_agents_changed ON public.eidos_agents USING btree (tenant, changed, agent_id);
CREATE INDEX eidos_degradations_expiry ON public.eidos_degradations USING btree (tenant, expires_at);
CREATE INDEX eidos_outcomes_declined ON public.eidos_outcomes USING btree (tenant, declined, at);
CREATE INDEX eidos_outcomes_declined_by ON public.eidos_outcomes USING btree (tenant, agent_id, declined, at);
CREATE INDEX eidos_revision_labels_name ON public.eidos_revision_labels USING btree (tenant, label);
