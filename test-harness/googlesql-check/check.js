// Has ZetaSQL analyse every distinct statement in a folder of statement logs.
import { glob, open } from 'node:fs/promises';
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { Judge } from './judge.js';

async function* distinctEntries(folder) {
  const seen = new Set();
  for await (const name of glob('*.jsonl', { cwd: folder })) {
    await using file = await open(join(folder, name));
    for await (const line of file.readLines()) {
      if (seen.size < seen.add(hash('sha256', line)).size) {
        yield JSON.parse(line);
      }
    }
  }
}

async function check(folder) {
  using judge = await Judge.start();
  let analysed = 0;
  let refused = 0;
  for await (const entry of distinctEntries(folder)) {
    const objection = await judge.objection(entry);
    analysed++;
    if (objection !== undefined) {
      refused++;
      console.error(`${objection}\n${entry.sql}\n`);
    }
  }
  if (analysed === 0) {
    console.error(`There are no statements in ${folder}. Run mvn verify first.`);
    return 1;
  }
  console.log(`ZetaSQL analysed ${analysed} statements and refused ${refused}.`);
  return refused === 0 ? 0 : 1;
}

if (process.argv.length === 3) {
  process.exitCode = await check(process.argv[2]);
} else {
  console.error('Usage: node check.js FOLDER');
  process.exitCode = 2;
}
