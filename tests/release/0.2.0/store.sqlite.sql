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
INSERT INTO "eidos_agents" VALUES('harbour','pilot',2,'5505186652a4057d670ee85d1147bd1cf2c84c40b76a2e0c123c4b1529f2bdcf',1893456000000000,8);
CREATE TABLE eidos_degradations (
	tenant TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	slot BIGINT NOT NULL, 
	reason TEXT NOT NULL, 
	expires_at BIGINT NOT NULL, 
	PRIMARY KEY (tenant, agent_id, slot)
);
INSERT INTO "eidos_degradations" VALUES('acme','other',0,'rate-limited',1893459600000000);
INSERT INTO "eidos_degradations" VALUES('harbour','pilot',3227646493246132106,'rate-limited',1893459600000000);
INSERT INTO "eidos_degradations" VALUES('harbour','pilot',-2546898197850100671,'overloaded',1893463200000000);
CREATE TABLE eidos_index_pages (
	segment BIGINT NOT NULL, 
	page INTEGER NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (segment, page)
);
CREATE TABLE eidos_indexes (
	tenant TEXT NOT NULL, 
	index_key BIGINT NOT NULL, 
	version BIGINT NOT NULL, 
	clock BIGINT NOT NULL, 
	layout TEXT NOT NULL, 
	PRIMARY KEY (tenant, index_key)
);
CREATE TABLE eidos_label_moves (
	tenant TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	revision INTEGER, 
	previous INTEGER, 
	undo BOOLEAN NOT NULL, 
	at BIGINT NOT NULL, 
	PRIMARY KEY (tenant, agent_id, number)
);
INSERT INTO "eidos_label_moves" VALUES('harbour','pilot',1,'production',1,NULL,0,1893456000000000);
INSERT INTO "eidos_label_moves" VALUES('harbour','pilot',2,'production',2,1,0,1893456000000000);
INSERT INTO "eidos_label_moves" VALUES('harbour','pilot',3,'production',1,2,1,1893456000000000);
INSERT INTO "eidos_label_moves" VALUES('harbour','pilot',4,'staging',2,NULL,0,1893456000000000);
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
INSERT INTO "eidos_labels" VALUES('harbour',-5790436278721467803,'pilot');
CREATE TABLE eidos_outcomes (
	tenant TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	task TEXT NOT NULL, 
	result TEXT NOT NULL, 
	capability TEXT, 
	domain TEXT, 
	at BIGINT NOT NULL, 
	declined BIGINT, revision INTEGER, cost DOUBLE, latency_ms DOUBLE, recovered BOOLEAN, 
	PRIMARY KEY (tenant, agent_id, number)
);
INSERT INTO "eidos_outcomes" VALUES('default','tide-reader',1,'When is high tide?','success',NULL,'lakes',1893456000000000,NULL,2,NULL,NULL,NULL);
INSERT INTO "eidos_outcomes" VALUES('default','tide-reader',2,'When is high tide?','decline',NULL,'lakes',1893456000000000,9042827394575559902,2,NULL,NULL,NULL);
INSERT INTO "eidos_outcomes" VALUES('default','tide-reader',3,'When is high tide?','decline',NULL,'lakes',1893456000000000,9042827394575559902,2,NULL,NULL,NULL);
INSERT INTO "eidos_outcomes" VALUES('default','tide-reader',4,'When is high tide?','decline',NULL,'lakes',1893456000000000,9042827394575559902,2,NULL,NULL,NULL);
INSERT INTO "eidos_outcomes" VALUES('harbour','pilot',1,'Berth','success',NULL,NULL,1893456000000000,NULL,1,0.25,40.0,NULL);
INSERT INTO "eidos_outcomes" VALUES('harbour','pilot',2,'Berth','failure',NULL,NULL,1893456000000000,NULL,2,0.25,80.0,NULL);
CREATE TABLE eidos_revision_labels (
	tenant TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	label TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	PRIMARY KEY (tenant, agent_id, label)
)
 WITHOUT ROWID

;
INSERT INTO "eidos_revision_labels" VALUES('harbour','pilot','production',1);
INSERT INTO "eidos_revision_labels" VALUES('harbour','pilot','staging',2);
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
INSERT INTO "eidos_revisions" VALUES('harbour','pilot',1,'de11a68058c134dd62b8fcea02245420cd38458f61fc0b725e4cecabdc7453d5',1893456000000000,'{"id":"pilot","name":"Pilot","slot":"pilot","slot_vocabulary":"urn:harbour:vocab","functions":[{"name":"sound","description":"Measure the depth."}],"examples":[{"input":"Depth?","output":"Nine metres."}],"output_schema":{"type":"string"}}');
INSERT INTO "eidos_revisions" VALUES('harbour','pilot',2,'5505186652a4057d670ee85d1147bd1cf2c84c40b76a2e0c123c4b1529f2bdcf',1893456000000000,'{"id":"pilot","name":"Pilot","description":"Brings ships in.","slot":"pilot","slot_vocabulary":"urn:harbour:vocab","functions":[{"name":"sound","description":"Measure the depth."}],"examples":[{"input":"Depth?","output":"Nine metres."}],"output_schema":{"type":"string"}}');
CREATE TABLE eidos_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT eidos_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "eidos_schema" VALUES('0002');
CREATE TABLE eidos_tenants (
	tenant TEXT NOT NULL, 
	clock BIGINT NOT NULL, 
	PRIMARY KEY (tenant)
);
INSERT INTO "eidos_tenants" VALUES('default',7);
INSERT INTO "eidos_tenants" VALUES('acme',1);
INSERT INTO "eidos_tenants" VALUES('harbour',8);
CREATE TABLE eidos_vectors (
	tenant TEXT NOT NULL, 
	digest BLOB NOT NULL, 
	vector BLOB NOT NULL, 
	PRIMARY KEY (tenant, digest)
);
INSERT INTO "eidos_vectors" VALUES('default',X'1419DCAD2FDE016FCB5E987B70F55C8D',X'CD38663A');
INSERT INTO "eidos_vectors" VALUES('default',X'53A317F00D55928748CC8BBAE2F8EFD7',X'CD38663A');
INSERT INTO "eidos_vectors" VALUES('default',X'8301EF0291483C5D9071F5A16EBF6A33',X'CD38663A');
INSERT INTO "eidos_vectors" VALUES('harbour',X'0DDABBBB255BF0FF54BF5DDE039B089D',X'CD38663A');
CREATE TABLE eidos_vocabularies (
	tenant TEXT NOT NULL, 
	uri TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	vocabulary TEXT NOT NULL, 
	PRIMARY KEY (tenant, uri)
);
INSERT INTO "eidos_vocabularies" VALUES('harbour','urn:harbour:vocab','f619719c3c7c11e5a7a9b456238722688a2904a498b8723088e0085e053b9999','{"uri":"urn:harbour:vocab","terms":[{"value":"pilot","aliases":["guide"]}]}');
CREATE INDEX eidos_agents_changed ON eidos_agents (tenant, changed, agent_id);
CREATE INDEX eidos_outcomes_declined ON eidos_outcomes (tenant, declined, at);
CREATE INDEX eidos_outcomes_declined_by ON eidos_outcomes (tenant, agent_id, declined, at);
CREATE INDEX eidos_revision_labels_name ON eidos_revision_labels (tenant, label);
CREATE INDEX eidos_degradations_expiry ON eidos_degradations (tenant, expires_at);
COMMIT;
