BEGIN TRANSACTION;
CREATE TABLE eidos_agents (
	tenant TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	fingerprint TEXT, 
	at BIGINT NOT NULL, 
	changed BIGINT NOT NULL, 
	PRIMARY KEY (tenant, agent_id)
)
 WITHOUT ROWID

;
INSERT INTO "eidos_agents" VALUES('acme','other',1,'17e3417a3bfb7c71dbeaebb088f5f2b731885d91e2a1663c289ef8f2a34a1f28',1893456000000000,1);
INSERT INTO "eidos_agents" VALUES('default','gone',2,NULL,1893456000000000,2);
INSERT INTO "eidos_agents" VALUES('default','tide-reader',2,'c51665a7b1c665d2bcc63d573280d7276ea2bf30908c52dc166e71041daa812e',1893456000000000,7);
CREATE TABLE eidos_degradations (
	tenant TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	expires_at BIGINT NOT NULL, 
	PRIMARY KEY (tenant, agent_id)
);
INSERT INTO "eidos_degradations" VALUES('acme','other','rate-limited',1893459600000000);
CREATE TABLE eidos_labels (
	tenant TEXT NOT NULL, 
	label BIGINT NOT NULL, 
	agent_id TEXT NOT NULL, 
	PRIMARY KEY (tenant, label, agent_id)
)
 WITHOUT ROWID

;
INSERT INTO "eidos_labels" VALUES('default',-6876777446508669427,'tide-reader');
INSERT INTO "eidos_labels" VALUES('default',-3839608746083262801,'tide-reader');
INSERT INTO "eidos_labels" VALUES('default',3624391072908727179,'tide-reader');
INSERT INTO "eidos_labels" VALUES('default',3841786437084331652,'tide-reader');
INSERT INTO "eidos_labels" VALUES('default',6830669480948688413,'tide-reader');
CREATE TABLE eidos_outcomes (
	tenant TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	task TEXT NOT NULL, 
	result TEXT NOT NULL, 
	capability TEXT, 
	domain TEXT, 
	at BIGINT NOT NULL, 
	declined BIGINT, 
	PRIMARY KEY (tenant, agent_id, number)
);
INSERT INTO "eidos_outcomes" VALUES('default','tide-reader',1,'When is high tide?','success',NULL,'lakes',1893456000000000,NULL);
INSERT INTO "eidos_outcomes" VALUES('default','tide-reader',2,'When is high tide?','decline',NULL,'lakes',1893456000000000,9042827394575559902);
INSERT INTO "eidos_outcomes" VALUES('default','tide-reader',3,'When is high tide?','decline',NULL,'lakes',1893456000000000,9042827394575559902);
INSERT INTO "eidos_outcomes" VALUES('default','tide-reader',4,'When is high tide?','decline',NULL,'lakes',1893456000000000,9042827394575559902);
CREATE TABLE eidos_revisions (
	tenant TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	fingerprint TEXT, 
	at BIGINT NOT NULL, 
	descriptor TEXT, 
	PRIMARY KEY (tenant, agent_id, revision)
);
INSERT INTO "eidos_revisions" VALUES('default','tide-reader',1,'6a36450212eeaf7c70671b25fecfd8763da37609e3de6aa4d53b705574934c06',1893456000000000,'{"id":"tide-reader","name":"Tide reader","slot":"Guide","capabilities":[{"name":"code-review","vocabulary":"urn:eidos:vocab:capability","tags":["sea"],"epistemic_domains":{"rust":0.9}}],"hosts":{"claude":{"z":1,"a":2}}}');
INSERT INTO "eidos_revisions" VALUES('default','gone',1,'76e7f751d39a2c26a4b2d12b9a11b8cda3d3cb2ad58e0edbf18046039a37f948',1893456000000000,'{"id":"gone","name":"Gone"}');
INSERT INTO "eidos_revisions" VALUES('default','gone',2,NULL,1893456000000000,NULL);
INSERT INTO "eidos_revisions" VALUES('default','tide-reader',2,'c51665a7b1c665d2bcc63d573280d7276ea2bf30908c52dc166e71041daa812e',1893456000000000,'{"id":"tide-reader","name":"Tide reader","description":"Reads tide tables.","slot":"Guide","capabilities":[{"name":"code-review","vocabulary":"urn:eidos:vocab:capability","tags":["sea"],"epistemic_domains":{"rust":0.9}}],"hosts":{"claude":{"z":1,"a":2}}}');
INSERT INTO "eidos_revisions" VALUES('acme','other',1,'17e3417a3bfb7c71dbeaebb088f5f2b731885d91e2a1663c289ef8f2a34a1f28',1893456000000000,'{"id":"other","name":"Other"}');
CREATE TABLE eidos_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT eidos_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "eidos_schema" VALUES('0001');
CREATE TABLE eidos_tenants (
	tenant TEXT NOT NULL, 
	clock BIGINT NOT NULL, 
	PRIMARY KEY (tenant)
);
INSERT INTO "eidos_tenants" VALUES('default',7);
INSERT INTO "eidos_tenants" VALUES('acme',1);
CREATE TABLE eidos_vectors (
	tenant TEXT NOT NULL, 
	digest BLOB NOT NULL, 
	vector BLOB NOT NULL, 
	PRIMARY KEY (tenant, digest)
);
INSERT INTO "eidos_vectors" VALUES('default',X'1419DCAD2FDE016FCB5E987B70F55C8D',X'CD38663A');
INSERT INTO "eidos_vectors" VALUES('default',X'53A317F00D55928748CC8BBAE2F8EFD7',X'CD38663A');
INSERT INTO "eidos_vectors" VALUES('default',X'8301EF0291483C5D9071F5A16EBF6A33',X'CD38663A');
CREATE INDEX eidos_agents_changed ON eidos_agents (tenant, changed, agent_id);
CREATE INDEX eidos_degradations_expiry ON eidos_degradations (tenant, expires_at);
CREATE INDEX eidos_outcomes_declined ON eidos_outcomes (tenant, declined, at);
CREATE INDEX eidos_outcomes_declined_by ON eidos_outcomes (tenant, agent_id, declined, at);
COMMIT;
