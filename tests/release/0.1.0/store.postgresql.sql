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
    reason text NOT NULL,
    expires_at bigint NOT NULL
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
    declined bigint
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
INSERT INTO public.eidos_agents VALUES ('default', 'gone', 2, NULL, 1893456000000000, 2);
INSERT INTO public.eidos_agents VALUES ('acme', 'other', 1, '17e3417a3bfb7c71dbeaebb088f5f2b731885d91e2a1663c289ef8f2a34a1f28', 1893456000000000, 1);
INSERT INTO public.eidos_agents VALUES ('default', 'tide-reader', 2, 'c51665a7b1c665d2bcc63d573280d7276ea2bf30908c52dc166e71041daa812e', 1893456000000000, 7);
INSERT INTO public.eidos_degradations VALUES ('acme', 'other', 'rate-limited', 1893459600000000);
INSERT INTO public.eidos_labels VALUES ('default', 3841786437084331652, 'tide-reader');
INSERT INTO public.eidos_labels VALUES ('default', -6876777446508669427, 'tide-reader');
INSERT INTO public.eidos_labels VALUES ('default', 3624391072908727179, 'tide-reader');
INSERT INTO public.eidos_labels VALUES ('default', -3839608746083262801, 'tide-reader');
INSERT INTO public.eidos_labels VALUES ('default', 6830669480948688413, 'tide-reader');
INSERT INTO public.eidos_outcomes VALUES ('default', 'tide-reader', 1, 'When is high tide?', 'success', NULL, 'lakes', 1893456000000000, NULL);
INSERT INTO public.eidos_outcomes VALUES ('default', 'tide-reader', 2, 'When is high tide?', 'decline', NULL, 'lakes', 1893456000000000, 9042827394575559902);
INSERT INTO public.eidos_outcomes VALUES ('default', 'tide-reader', 3, 'When is high tide?', 'decline', NULL, 'lakes', 1893456000000000, 9042827394575559902);
INSERT INTO public.eidos_outcomes VALUES ('default', 'tide-reader', 4, 'When is high tide?', 'decline', NULL, 'lakes', 1893456000000000, 9042827394575559902);
INSERT INTO public.eidos_revisions VALUES ('default', 'tide-reader', 1, '6a36450212eeaf7c70671b25fecfd8763da37609e3de6aa4d53b705574934c06', 1893456000000000, '{"id":"tide-reader","name":"Tide reader","slot":"Guide","capabilities":[{"name":"code-review","vocabulary":"urn:eidos:vocab:capability","tags":["sea"],"epistemic_domains":{"rust":0.9}}],"hosts":{"claude":{"z":1,"a":2}}}');
INSERT INTO public.eidos_revisions VALUES ('default', 'gone', 1, '76e7f751d39a2c26a4b2d12b9a11b8cda3d3cb2ad58e0edbf18046039a37f948', 1893456000000000, '{"id":"gone","name":"Gone"}');
INSERT INTO public.eidos_revisions VALUES ('default', 'gone', 2, NULL, 1893456000000000, NULL);
INSERT INTO public.eidos_revisions VALUES ('default', 'tide-reader', 2, 'c51665a7b1c665d2bcc63d573280d7276ea2bf30908c52dc166e71041daa812e', 1893456000000000, '{"id":"tide-reader","name":"Tide reader","description":"Reads tide tables.","slot":"Guide","capabilities":[{"name":"code-review","vocabulary":"urn:eidos:vocab:capability","tags":["sea"],"epistemic_domains":{"rust":0.9}}],"hosts":{"claude":{"z":1,"a":2}}}');
INSERT INTO public.eidos_revisions VALUES ('acme', 'other', 1, '17e3417a3bfb7c71dbeaebb088f5f2b731885d91e2a1663c289ef8f2a34a1f28', 1893456000000000, '{"id":"other","name":"Other"}');
INSERT INTO public.eidos_schema VALUES ('0001');
INSERT INTO public.eidos_tenants VALUES ('acme', 1);
INSERT INTO public.eidos_tenants VALUES ('default', 7);
INSERT INTO public.eidos_vectors VALUES ('default', '\x1419dcad2fde016fcb5e987b70f55c8d', '\xcd38663a');
INSERT INTO public.eidos_vectors VALUES ('default', '\x53a317f00d55928748cc8bbae2f8efd7', '\xcd38663a');
INSERT INTO public.eidos_vectors VALUES ('default', '\x8301ef0291483c5d9071f5a16ebf6a33', '\xcd38663a');
ALTER TABLE ONLY public.eidos_agents
    ADD CONSTRAINT eidos_agents_pkey PRIMARY KEY (tenant, agent_id);
ALTER TABLE ONLY public.eidos_degradations
    ADD CONSTRAINT eidos_degradations_pkey PRIMARY KEY (tenant, agent_id);
ALTER TABLE ONLY public.eidos_labels
    ADD CONSTRAINT eidos_labels_pkey PRIMARY KEY (tenant, label, agent_id);
ALTER TABLE ONLY public.eidos_outcomes
    ADD CONSTRAINT eidos_outcomes_pkey PRIMARY KEY (tenant, agent_id, number);
ALTER TABLE ONLY public.eidos_revisions
    ADD CONSTRAINT eidos_revisions_pkey PRIMARY KEY (tenant, agent_id, revision);
ALTER TABLE ONLY public.eidos_schema
    ADD CONSTRAINT eidos_schema_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.eidos_tenants
    ADD CONSTRAINT eidos_tenants_pkey PRIMARY KEY (tenant);
ALTER TABLE ONLY public.eidos_vectors
    ADD CONSTRAINT eidos_vectors_pkey PRIMARY KEY (tenant, digest);
CREATE INDEX eidos_agents_changed ON public.eidos_agents USING btree (tenant, changed, agent_id);
CREATE INDEX eidos_degradations_expiry ON public.eidos_degradations USING btree (tenant, expires_at);
CREATE INDEX eidos_outcomes_declined ON public.eidos_outcomes USING btree (tenant, declined, at);
CREATE INDEX eidos_outcomes_declined_by ON public.eidos_outcomes USING btree (tenant, agent_id, declined, at);
