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
