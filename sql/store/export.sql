-- Make a copy of a model an export. The tables stay, empty, because macros name them.
TRUNCATE _hierdb.documents;
TRUNCATE _hierdb.set_aside;

DELETE FROM _hierdb.settings WHERE name = 'exported';
INSERT INTO _hierdb.settings VALUES ('exported', 'True');
