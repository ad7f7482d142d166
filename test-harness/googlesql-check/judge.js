import { once } from 'node:events';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import zeta from '@fivetrandevelopers/zetasql';

const KINDS = { INTEGER: 'INT64', FLOAT: 'DOUBLE', FLOAT64: 'DOUBLE', BOOLEAN: 'BOOL' };

/** ZetaSQL's analyser in a process of its own, which ends when the judge is disposed of. */
export class Judge {
  #language;

  static async start() {
    const port = await freePort();
    zeta.runServer(port); // Its promise never settles.
    process.once('exit', zeta.terminateServer); // The server would outlive a crash.
    const judge = new Judge();
    try {
      zeta.ZetaSQLClient.init(port);
      if (!(await zeta.ZetaSQLClient.getInstance().testConnection())) {
        throw new Error('The ZetaSQL server did not start');
      }
      const most = await call('getLanguageOptions', { maximumFeatures: true });
      judge.#language = {
        ...most,
        enabledLanguageFeatures: [
          ...most.enabledLanguageFeatures,
          'FEATURE_V_1_3_QUALIFY',
          'FEATURE_ALTER_COLUMN_SET_DATA_TYPE',
          'FEATURE_ALTER_TABLE_RENAME_COLUMN',
        ],
        productMode: 'PRODUCT_EXTERNAL',
        supportedStatementKinds: [],
        reservedKeywords: ['QUALIFY'],
      };
      return judge;
    } catch (error) {
      judge[Symbol.dispose]();
      throw error;
    }
  }

  /** Why ZetaSQL refuses an entry of the statement log, or undefined if it accepts it. */
  async objection({ sql, tables }) {
    const languageOptions = this.#language;
    try {
      await call('analyze', {
        sqlStatement: sql,
        options: {
          languageOptions,
          systemVariables: [{ namePath: ['row_count'], type: type({ type: 'INT64' }) }],
          ddlPseudoColumns: PSEUDO_COLUMNS,
        },
        simpleCatalog: {
          name: 'bigquery',
          builtinFunctionOptions: { languageOptions },
          ...catalog(tables),
        },
      });
      return undefined;
    } catch (error) {
      return error.details ?? error.message;
    }
  }

  [Symbol.dispose]() {
    zeta.terminateServer();
  }
}

const PSEUDO_COLUMNS = [
  { name: '_PARTITIONTIME', type: type({ type: 'TIMESTAMP' }) },
  { name: '_PARTITIONDATE', type: type({ type: 'DATE' }) },
];

/** ZetaSQL finds a table only as it is spelt: `project.dataset.table`, `dataset.table` or dataset.table. */
function catalog(tables) {
  const named = Object.entries(tables).map(([name, definition]) => ({ path: name.split('.'), definition }));
  const spellings = named.flatMap(({ path, definition }) =>
    [path, path.slice(-2)].map((parts) => [parts.join('.'), definition]),
  );
  const datasets = Map.groupBy(named, ({ path }) => path.at(-2));
  return {
    table: [...new Map(spellings)].map(([name, definition]) => table(name, definition)),
    catalog: [...datasets].map(([name, members]) => ({
      name,
      table: members.map(({ path, definition }) => table(path.at(-1), definition)),
    })),
  };
}

function table(name, { fields, ingestionTime }) {
  const pseudo = ingestionTime ? PSEUDO_COLUMNS : [];
  return {
    name,
    column: [
      ...fields.map((field) => ({ name: field.name, type: type(field) })),
      ...pseudo.map((column) => ({ ...column, isPseudoColumn: true })),
    ],
  };
}

/** ZetaSQL's type for a field of a REST schema. */
function type({ type: name, mode, fields }) {
  const single = fields?.length
    ? {
        typeKind: 'TYPE_STRUCT',
        structType: { field: fields.map((field) => ({ fieldName: field.name, fieldType: type(field) })) },
      }
    : { typeKind: `TYPE_${KINDS[name] ?? name}` };
  return mode === 'REPEATED' ? { typeKind: 'TYPE_ARRAY', arrayType: { elementType: single } } : single;
}

function call(method, request) {
  return promisify(zeta.ZetaSQLClient.API[method]).call(zeta.ZetaSQLClient.API, request);
}

async function freePort() {
  await using server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server.address().port;
}
