import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

const tables = {
  'my-project.d.t': {
    ingestionTime: true,
    fields: [
      { name: 'id', type: 'INTEGER' },
      { name: 'document', type: 'JSON' },
      { name: 'staged', type: 'RECORD', fields: [{ name: 'price', type: 'BIGNUMERIC' }] },
    ],
  },
};

function check(...statements) {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'statements'));
  const lines = statements.map((sql) => `${JSON.stringify({ sql, tables })}\n`);
  writeFileSync(join(folder.path, 'log.jsonl'), lines.join(''));
  return spawnSync(process.execPath, [join(import.meta.dirname, 'check.js'), folder.path], { encoding: 'utf8' });
}

test('accepts valid statements, and analyses a repeated one once', () => {
  const { status, stdout, stderr } = check(
    'BEGIN TRANSACTION',
    'BEGIN TRANSACTION',
    'SELECT staged.* FROM `my-project.d.t` WHERE _PARTITIONTIME IS NULL',
    'MERGE `d.t` t USING (SELECT id FROM d.t) s ON t.id = s.id WHEN MATCHED THEN DELETE',
    "ASSERT @@row_count = 1 AS 'moved'",
    'ALTER TABLE `my-project.d.t` RENAME COLUMN id TO code',
    'CREATE TABLE `my-project.d.u` (id INT64) PARTITION BY DATE(_PARTITIONTIME)',
  );

  assert.equal(status, 0, stderr);
  assert.match(stdout, /analysed 6 statements and refused 0/);
});

test('fails on a bad statement, and prints it with the reason', () => {
  const { status, stdout, stderr } = check(
    'SELECT id FROM `my-project.d.t`',
    'SELECT colour FROM `my-project.d.t`',
    'DELETE FROM `my-project.d.t` WHERE document = document',
  );

  assert.equal(status, 1);
  assert.match(stdout, /analysed 3 statements and refused 2/);
  assert.match(stderr, /Unrecognized name: colour.*\nSELECT colour/);
});

test('fails when there is nothing to judge', () => {
  const { status, stderr } = check();

  assert.equal(status, 1);
  assert.match(stderr, /no statements/);
});
