-- A session's request and result take the form of the tables in src/result.

UPDATE sessions SET request = json_set(request,
    '$.options', (SELECT json_group_array(json_object('name', value ->> 0, 'value', value ->> 1))
                  FROM json_each(request, '$.options')),
    '$.logs', (SELECT json_group_array(json_object('digest', key, 'batch', value))
               FROM json_each(request, '$.logs')))
WHERE json_valid(request);

UPDATE sessions SET findings = json_set(
    json_remove(findings, '$.commit', '$.inside', '$.partner', '$.revert', '$.verdict'),
    '$.search', iif(status = 'out-of-budget', 'running', status),
    '$.out_of_budget', json(iif(status = 'out-of-budget', 'true', 'false')),
    '$.overruled', json(iif(
        json_type(findings, '$.verdict') = 'object'
            AND status IN ('inconclusive', 'ambiguous', 'not-reproduced'),
        json_object('status', status, 'note', findings ->> '$.verdict.note'), 'null')),
    '$.crashed_in', findings ->> '$.symptom.pass',
    '$.origin', json(iif(
        json_type(findings, '$.origin') = 'object',
        json_set(findings -> '$.origin', '$.points',
                 (SELECT json_group_array(key) FROM json_each(findings, '$.origin.points'))),
        'null')),
    '$.culprits', json(iif(
        json_type(findings, '$.commit') = 'object',
        json_array(json_set(findings -> '$.commit',
            '$.inner_commit', findings ->> '$.inside.commit',
            '$.inner_subject', findings ->> '$.inside.subject',
            '$.needs', findings -> '$.partner.needs',
            '$.revert', findings ->> '$.revert.result',
            '$.inside_note', findings ->> '$.inside.note',
            '$.partner_note', findings ->> '$.partner.note',
            '$.revert_note', findings ->> '$.revert.note')),
        '[]')))
WHERE json_valid(findings);

-- What a run was asked to be: its build, JVM options, variables, files and placement.
CREATE TABLE specs (
    hash TEXT PRIMARY KEY,          -- SHA-256 of `spec`
    spec TEXT NOT NULL              -- JSON
) STRICT;

-- Format 1 did not record the specification, the start, or what ran beside a run.
ALTER TABLE runs ADD COLUMN spec TEXT REFERENCES specs;
ALTER TABLE runs ADD COLUMN dir TEXT;
ALTER TABLE runs ADD COLUMN started REAL;
ALTER TABLE runs ADD COLUMN builds_beside INTEGER;
ALTER TABLE runs ADD COLUMN runs_beside INTEGER;

-- A log lies in its job's folder, or on Slurm in the folder `node` below that.
UPDATE runs SET dir = rtrim(rtrim(log, replace(log, '/', '')), '/');
UPDATE runs SET dir = substr(dir, 1, length(dir) - length('/node')) WHERE dir GLOB '*/node';

-- A recipe lists the keys that options or a report set. Format 1 knew those of some options.
UPDATE sessions SET recipe = json_set(recipe, '$.given', (
    SELECT json_group_array(name) FROM (
        SELECT CASE value ->> 'name'
            WHEN 'build' THEN 'build.run'
            WHEN 'test' THEN 'test.run'
            WHEN 'fail-on' THEN 'test.fail_on'
            WHEN 'var' THEN 'vars.' || substr(value ->> 'value', 1, instr(value ->> 'value', '=') - 1)
        END AS name FROM json_each(request, '$.options')
        UNION VALUES ('test.target'), ('search.rate'), ('vars.jdk'), ('vars.platform'))
    WHERE name IS NOT NULL))
WHERE json_valid(recipe) AND json_valid(request);

-- This was a hash of the recipe's build, which now covers more.
UPDATE sessions SET findings = json_remove(findings, '$.inputs') WHERE json_valid(findings);
