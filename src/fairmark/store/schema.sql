-- A `record` is a dataclass, packed by records.py.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    record BLOB NOT NULL
);

-- A set of submitted files is named by its digest. Each content is kept once.
CREATE TABLE contents (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE file_sets (digest TEXT PRIMARY KEY, record BLOB NOT NULL);

-- A row for each time that a run graded a submission.
CREATE TABLE gradings (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    assignment TEXT NOT NULL,
    submission TEXT NOT NULL,
    record BLOB NOT NULL
);
CREATE INDEX gradings_by_submission ON gradings (assignment, submission, id);

-- A check's result holds from one grading until another changes it.
CREATE TABLE checks (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    submission TEXT NOT NULL,
    name TEXT NOT NULL,
    since INTEGER NOT NULL REFERENCES gradings,
    until INTEGER REFERENCES gradings,
    record BLOB NOT NULL
);
CREATE INDEX checks_by_submission ON checks (assignment, submission, until, name);

-- What a regrade can reuse. Deleting these rows loses only time.
CREATE TABLE attempts (
    assignment TEXT NOT NULL,
    submission TEXT NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (assignment, submission)
);

-- What markers did. Rows are only ever added, and a subject's last change is in force.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    who TEXT NOT NULL,
    at TEXT NOT NULL,
    undoes INTEGER UNIQUE REFERENCES actions
);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    assignment TEXT NOT NULL,
    kind TEXT NOT NULL,
    submission TEXT NOT NULL,
    name TEXT NOT NULL,
    record BLOB NOT NULL
);
CREATE INDEX changes_by_subject ON changes (assignment, kind, submission, name, id);
CREATE INDEX changes_by_action ON changes (action);
