-- A database as the first schema left it. Never change it: later versions must open it.
BEGIN TRANSACTION;
CREATE TABLE events (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	game_id TEXT NOT NULL,
	version INTEGER NOT NULL,
	saved_at DOUBLE NOT NULL,
	awaits_bot BOOLEAN NOT NULL,
	body TEXT NOT NULL,
	CONSTRAINT one_event_per_version UNIQUE (game_id, version),
	FOREIGN KEY(game_id) REFERENCES games (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES(1,'finished',1,1.79890692701219844819e+09,1,'{"options":{"deck":"color","clue_mode":"think","side":"regular","level":null,"hand_size":10,"turns":5,"subjects":[{"number":101,"genre":"Our own","topics":[{"text":"Pets 0","special":null}],"own":true},{"number":102,"genre":"Our own","topics":[{"text":"Pets 1","special":null}],"own":true},{"number":103,"genre":"Our own","topics":[{"text":"Pets 2","special":null}],"own":true},{"number":104,"genre":"Our own","topics":[{"text":"Pets 3","special":null}],"own":true},{"number":105,"genre":"Our own","topics":[{"text":"Pets 4","special":null}],"own":true},{"number":106,"genre":"Our own","topics":[{"text":"Pets 5","special":null}],"own":true},{"number":107,"genre":"Our own","topics":[{"text":"Pets 6","special":null}],"own":true},{"number":108,"genre":"Our own","topics":[{"text":"Pets 7","special":null}],"own":true},{"number":109,"genre":"Our own","topics":[{"text":"Pets 8","special":null}],"own":true},{"number":110,"genre":"Our own","topics":[{"text":"Pets 9","special":null}],"own":true}]},"teammate":"default","human_like":false,"seats":[{"kind":"person","name":"Ann","token_hash":"7a1803c75450c2a3f340827ddc0104ca","player":"3c0e30d9a330db13cc14936271efdab4","memory":"8a8ed3c10b38edd5c6f7a08266783afe","stand_in":false},{"kind":"bot","name":"Ada","token_hash":null,"player":null,"memory":null,"stand_in":false}],"next_id":"rematch","seen":[],"event":"opened"}');
INSERT INTO "events" VALUES(2,'finished',2,1.79890692701219844819e+09,1,'{"deal":{"deck":"color","clue_mode":"think","names":["Ann","Ada"],"start_seat":1,"hand":["red","orange","green","pale_blue","purple","brown","gray","white","silver","gold"],"levels":[1,2,3,4,4],"pile":[{"number":101,"genre":"Our own","topics":[{"text":"Pets 0","special":null}],"own":true},{"number":107,"genre":"Our own","topics":[{"text":"Pets 6","special":null}],"own":true},{"number":106,"genre":"Our own","topics":[{"text":"Pets 5","special":null}],"own":true},{"number":108,"genre":"Our own","topics":[{"text":"Pets 7","special":null}],"own":true},{"number":109,"genre":"Our own","topics":[{"text":"Pets 8","special":null}],"own":true},{"number":105,"genre":"Our own","topics":[{"text":"Pets 4","special":null}],"own":true},{"number":102,"genre":"Our own","topics":[{"text":"Pets 1","special":null}],"own":true},{"number":110,"genre":"Our own","topics":[{"text":"Pets 9","special":null}],"own":true},{"number":103,"genre":"Our own","topics":[{"text":"Pets 2","special":null}],"own":true},{"number":104,"genre":"Our own","topics":[{"text":"Pets 3","special":null}],"own":true}]},"event":"dealt"}');
INSERT INTO "events" VALUES(3,'finished',3,1.79890692713349032404e+09,1,'{"seat":1,"action":{"type":"say","turn":1,"word":"Dog"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(4,'finished',4,1.79890692714079070092e+09,1,'{"seat":0,"action":{"type":"play","turn":1,"card":"red"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(5,'finished',5,1.79890692715913724894e+09,0,'{"seat":1,"action":{"type":"play","turn":1,"card":"brown"},"reason":{"confidence":0.808,"runner_up":"white","runner_up_confidence":0.109,"source":"lexicon","leaned_on":["dog"],"text":null,"fallback":null,"remembered":false},"event":"moved"}');
INSERT INTO "events" VALUES(6,'finished',6,1.79890692716082763666e+09,0,'{"seat":0,"action":{"type":"redraw","turn":2},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(7,'finished',7,1.79890692716365694996e+09,1,'{"seat":0,"action":{"type":"say","turn":2,"word":"banana"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(8,'finished',8,1.79890692717505264281e+09,0,'{"seat":1,"action":{"type":"play","turn":2,"card":"green"},"reason":{"confidence":0.561,"runner_up":"white","runner_up_confidence":0.351,"source":"lexicon","leaned_on":["banana"],"text":null,"fallback":null,"remembered":false},"event":"moved"}');
INSERT INTO "events" VALUES(9,'finished',9,1.79890692718786144254e+09,1,'{"seat":0,"action":{"type":"play","turn":2,"card":"orange"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(10,'finished',10,1.79890692720306706424e+09,1,'{"seat":1,"action":{"type":"say","turn":3,"word":"Ginger cat"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(11,'finished',11,1.79890692721578955648e+09,1,'{"seat":0,"action":{"type":"play","turn":3,"card":"green"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(12,'finished',12,1.79890692722719812389e+09,0,'{"seat":1,"action":{"type":"play","turn":3,"card":"orange"},"reason":{"confidence":0.958,"runner_up":"red","runner_up_confidence":0.038,"source":"lexicon","leaned_on":["Ginger cat"],"text":null,"fallback":null,"remembered":false},"event":"moved"}');
INSERT INTO "events" VALUES(13,'finished',13,1.79890692723100638393e+09,1,'{"seat":0,"action":{"type":"say","turn":4,"word":"banana"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(14,'finished',14,1.79890692723254036903e+09,1,'{"seat":0,"action":{"type":"play","turn":4,"card":"pale_blue"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(15,'finished',15,1.79890692724157595641e+09,1,'{"seat":1,"action":{"type":"play","turn":4,"card":"white"},"reason":{"confidence":0.88,"runner_up":"gold","runner_up_confidence":0.087,"source":"lexicon","leaned_on":["banana"],"text":null,"fallback":null,"remembered":false},"event":"moved"}');
INSERT INTO "events" VALUES(16,'finished',16,1.79890692726309752466e+09,1,'{"seat":1,"action":{"type":"say","turn":5,"word":"Retriever"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(17,'finished',17,1.79890692726527643202e+09,1,'{"seat":0,"action":{"type":"play","turn":5,"card":"purple"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(18,'finished',18,1.79890692727539062501e+09,0,'{"seat":1,"action":{"type":"play","turn":5,"card":"gold"},"reason":{"confidence":0.992,"runner_up":"gray","runner_up_confidence":0.005,"source":"lexicon","leaned_on":["retriever"],"text":null,"fallback":null,"remembered":false},"event":"moved"}');
INSERT INTO "events" VALUES(19,'rematch',1,1.79890692728737115854e+09,1,'{"options":{"deck":"color","clue_mode":"think","side":"regular","level":null,"hand_size":10,"turns":5,"subjects":[{"number":101,"genre":"Our own","topics":[{"text":"Pets 0","special":null}],"own":true},{"number":102,"genre":"Our own","topics":[{"text":"Pets 1","special":null}],"own":true},{"number":103,"genre":"Our own","topics":[{"text":"Pets 2","special":null}],"own":true},{"number":104,"genre":"Our own","topics":[{"text":"Pets 3","special":null}],"own":true},{"number":105,"genre":"Our own","topics":[{"text":"Pets 4","special":null}],"own":true},{"number":106,"genre":"Our own","topics":[{"text":"Pets 5","special":null}],"own":true},{"number":107,"genre":"Our own","topics":[{"text":"Pets 6","special":null}],"own":true},{"number":108,"genre":"Our own","topics":[{"text":"Pets 7","special":null}],"own":true},{"number":109,"genre":"Our own","topics":[{"text":"Pets 8","special":null}],"own":true},{"number":110,"genre":"Our own","topics":[{"text":"Pets 9","special":null}],"own":true}]},"teammate":"default","human_like":false,"seats":[{"kind":"person","name":"Ann","token_hash":"7a1803c75450c2a3f340827ddc0104ca","player":"3c0e30d9a330db13cc14936271efdab4","memory":"8a8ed3c10b38edd5c6f7a08266783afe","stand_in":false},{"kind":"bot","name":"Ada","token_hash":null,"player":null,"memory":null,"stand_in":false}],"next_id":"third","seen":[101,107,106,108,109,105],"event":"opened"}');
INSERT INTO "events" VALUES(20,'rematch',2,1.79890692728737115854e+09,1,'{"deal":{"deck":"color","clue_mode":"think","names":["Ann","Ada"],"start_seat":1,"hand":["red","orange","lime","green","pink","brown","gray","white","silver","gold"],"levels":[1,2,3,4,4],"pile":[{"number":102,"genre":"Our own","topics":[{"text":"Pets 1","special":null}],"own":true},{"number":104,"genre":"Our own","topics":[{"text":"Pets 3","special":null}],"own":true},{"number":110,"genre":"Our own","topics":[{"text":"Pets 9","special":null}],"own":true},{"number":103,"genre":"Our own","topics":[{"text":"Pets 2","special":null}],"own":true},{"number":101,"genre":"Our own","topics":[{"text":"Pets 0","special":null}],"own":true},{"number":107,"genre":"Our own","topics":[{"text":"Pets 6","special":null}],"own":true},{"number":106,"genre":"Our own","topics":[{"text":"Pets 5","special":null}],"own":true},{"number":108,"genre":"Our own","topics":[{"text":"Pets 7","special":null}],"own":true},{"number":109,"genre":"Our own","topics":[{"text":"Pets 8","special":null}],"own":true},{"number":105,"genre":"Our own","topics":[{"text":"Pets 4","special":null}],"own":true}]},"event":"dealt"}');
INSERT INTO "events" VALUES(21,'rematch',3,1.79890692730831217764e+09,1,'{"seat":1,"action":{"type":"say","turn":1,"word":"Dog"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(22,'finished',19,1.79890692731071758273e+09,0,'{"event":"rematched"}');
INSERT INTO "events" VALUES(23,'rematch',4,1.79890692732761502264e+09,0,'{"seat":1,"action":{"type":"play","turn":1,"card":"brown"},"reason":{"confidence":0.473,"runner_up":"red","runner_up_confidence":0.375,"source":"lexicon","leaned_on":["dog"],"text":null,"fallback":null,"remembered":true},"event":"moved"}');
INSERT INTO "events" VALUES(24,'rematch',5,1.79890692734082460399e+09,0,'{"seat":0,"action":{"type":"play","turn":1,"card":"red"},"reason":null,"event":"moved"}');
INSERT INTO "events" VALUES(25,'lobby',1,1.7989069273487594127e+09,0,'{"options":{"deck":"shape","clue_mode":"select","side":"regular","level":null,"hand_size":10,"turns":5,"subjects":[]},"teammate":"default","human_like":false,"seats":[{"kind":"person","name":"Ann","token_hash":"7a1803c75450c2a3f340827ddc0104ca","player":null,"memory":null,"stand_in":false},{"kind":"open","name":"","token_hash":null,"player":null,"memory":null,"stand_in":false},{"kind":"open","name":"","token_hash":null,"player":null,"memory":null,"stand_in":false}],"next_id":"fourth","seen":[],"event":"opened"}');
INSERT INTO "events" VALUES(26,'lobby',2,1.79890692735559105876e+09,0,'{"number":1,"seat":{"kind":"person","name":"Bö","token_hash":"74b48cdc2c37e5683efe12263a2f0a94","player":null,"memory":null,"stand_in":false},"event":"seated"}');
INSERT INTO "events" VALUES(27,'lobby',3,1.79890692735698843e+09,0,'{"number":1,"seat":{"kind":"person","name":"Bö","token_hash":"74b48cdc2c37e5683efe12263a2f0a94","player":null,"memory":null,"stand_in":true},"event":"seated"}');
CREATE TABLE games (
	id TEXT NOT NULL,
	opened_at DOUBLE NOT NULL,
	claimed_by TEXT,
	claimed_until DOUBLE,
	PRIMARY KEY (id)
);
INSERT INTO "games" VALUES('finished',1.79890692701219844819e+09,NULL,NULL);
INSERT INTO "games" VALUES('rematch',1.79890692728737115854e+09,NULL,NULL);
INSERT INTO "games" VALUES('lobby',1.7989069273487594127e+09,NULL,NULL);
CREATE TABLE matchme_version (
	version_num VARCHAR(32) NOT NULL,
	PRIMARY KEY (version_num)
);
INSERT INTO "matchme_version" VALUES('1');
CREATE TABLE records (
	serial INTEGER NOT NULL,
	game TEXT NOT NULL,
	player TEXT NOT NULL,
	memory TEXT,
	deck TEXT NOT NULL,
	picks TEXT NOT NULL,
	PRIMARY KEY (serial)
);
INSERT INTO "records" VALUES(1,'e83fefe5fe98ecdbee661f18cda67cd4','3c0e30d9a330db13cc14936271efdab4','8a8ed3c10b38edd5c6f7a08266783afe','color','[[1,1,"Pets 0",null,"Dog","red",["red","orange","green","pale_blue","purple","brown","gray","white","silver","gold"]],[2,2,"Pets 5",null,"banana","orange",["orange","green","pale_blue","purple","brown","gray","white","silver","gold"]],[3,3,"Pets 7",null,"Ginger cat","green",["green","pale_blue","purple","brown","gray","white","silver","gold"]],[4,4,"Pets 8",null,"banana","pale_blue",["pale_blue","purple","brown","gray","white","silver","gold"]],[5,4,"Pets 4",null,"Retriever","purple",["purple","brown","gray","white","silver","gold"]]]');
CREATE INDEX ix_games_opened_at ON games (opened_at);
CREATE INDEX ix_records_memory ON records (memory);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('events',27);
COMMIT;
